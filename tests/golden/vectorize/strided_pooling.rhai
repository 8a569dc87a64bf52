// A strided window is read row by row, not gathered.
payload.match_op("linalg.pooling_nhwc_max").masked_vectorize([1, 1, 2, 4, 1, 1]);
payload.canonicalize();
payload.cse();
