// Bounds show that the mask is full and that the transfers are in bounds.
payload.canonicalize();
