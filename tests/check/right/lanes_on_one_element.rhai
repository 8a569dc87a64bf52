// Lanes that are off fall on the elements of lanes that are on.
payload.match_op("affine.for")[0].super_vectorize([8, 3]);
