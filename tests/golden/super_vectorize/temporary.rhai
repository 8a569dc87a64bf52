// A scalar in memory that each iteration overwrites ends with the last lane's value.
payload.match_op("affine.for")[0].super_vectorize([4]);
