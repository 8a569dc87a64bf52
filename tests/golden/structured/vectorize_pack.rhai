// payload: matmul_i8.mlir
// One masked read, a transpose and one write regroup each block of the right input.
payload.match_op("linalg.matmul").pack([0, 0, 4]).packs[1].masked_vectorize([2, 8]);
payload.cse();
