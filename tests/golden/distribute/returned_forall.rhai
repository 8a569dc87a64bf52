// Parts of a value that is not written meet in a tensor.
// payload: mixed_types.mlir
payload.match_op("arith.select")[1].distribute([3]);
payload.canonicalize();
payload.cse();
