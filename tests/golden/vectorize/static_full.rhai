// A dim that fills its vector has no mask; a shorter one does.
payload.match_op("linalg.add").masked_vectorize([2, 8]);
