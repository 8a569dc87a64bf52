// Schedules kernels.mlir with scalable vectors.
payload.match_op("linalg.matmul").masked_vectorize([2, [4], 1]);
payload.match_op("linalg.generic").masked_vectorize([1, [4]]);
