// payload: border.mlir
// Some tiles lie wholly in the padding.
payload.match_op("tensor.pad").tile([4]);
payload.cse();
