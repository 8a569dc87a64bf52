// An op must have a vector form.
payload.match_op("affine.for")[0].super_vectorize([4]);
