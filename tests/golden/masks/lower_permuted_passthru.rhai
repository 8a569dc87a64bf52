// The mask of a read has the order of the base, and its passthru that of the vector.
payload.lower_mask();
