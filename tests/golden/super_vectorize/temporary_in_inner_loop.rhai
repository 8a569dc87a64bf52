// Each lane gets its own copy of a scalar temporary that an inner loop accumulates into.
payload.match_op("affine.for")[0].super_vectorize([4]);
