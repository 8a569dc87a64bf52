// The start comes last, so even one lane along the sum asks for another order.
payload.match_op("affine.for")[0].super_vectorize([2, 1]);
