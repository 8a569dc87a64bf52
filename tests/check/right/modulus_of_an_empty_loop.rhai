// The modulus is 0 where the loop has no trip.
payload.find_ops("affine.for").hoist_invariants();
