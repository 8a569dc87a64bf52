// A masked tile of a matmul is split unevenly, and its ids run on threads.
payload.match_op("linalg.matmul").masked_vectorize([4, 8, 2]);
payload.match_op("vector.contract").distribute([2, 3]).loops.parallelize();
payload.canonicalize();
payload.cse();
