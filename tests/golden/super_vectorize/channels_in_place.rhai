// A load of another channel passes the stores, which become one. A load of a stored channel does not.
for function in payload.functions { function.match_op("affine.for").super_vectorize([4]); }
