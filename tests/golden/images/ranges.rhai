// A blend fits 16 bits, and a sum of two other products does not.
payload.narrow();
payload.canonicalize();
