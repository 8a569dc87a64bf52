// The contraction takes the narrow operands.
payload.match_op("linalg.matmul").masked_vectorize();
