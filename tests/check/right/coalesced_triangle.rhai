// The count of the inner loop folds to the outer variable, which no divisor of a map may be.
payload.match_op("affine.for")[1].coalesce();
payload.canonicalize();
