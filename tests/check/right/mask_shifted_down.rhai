payload.match_op("affine.for")[0].super_vectorize([16]);
