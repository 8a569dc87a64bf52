// On random data this solver magnifies each rounding error many times.
payload.match_op("affine.for")[1].super_vectorize([4]);
