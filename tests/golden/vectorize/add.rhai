// A dynamic dim is looped over, and its last vector is masked.
payload.match_op("linalg.add").masked_vectorize([8]);
