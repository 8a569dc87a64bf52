// payload: both_results.mlir
// The loop also gives the result that is returned.
payload.match_op("linalg.exp").fuse_into(payload.match_op("linalg.negf").tile([4]).loops[0]);
payload.cse();
