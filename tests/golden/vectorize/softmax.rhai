// An op made of structured ops is taken apart first.
payload.match_op("linalg.softmax").masked_vectorize([2, 8]);
payload.canonicalize();
payload.cse();
