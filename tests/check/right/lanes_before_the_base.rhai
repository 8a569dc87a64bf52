// The last vector starts at -1, with that lane off.
payload.match_op("affine.for").reverse();
payload.match_op("affine.for").super_vectorize([3]);
payload.apply_patterns(["memref.extract_address_computations"]);
