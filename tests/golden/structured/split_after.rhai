// payload: matmul_static.mlir
// A part with no work is left out.
print(payload.match_op("linalg.matmul").split(0, 3).rest.split(1, 100).rest.len());
payload.cse();
