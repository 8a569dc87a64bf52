// payload: running_sum.mlir
// A part of a running sum needs all before it, so each tile computes the whole.
payload.match_op("linalg.generic").fuse_into(payload.match_op("linalg.add").tile([6]).loops[0]);
payload.cse();
