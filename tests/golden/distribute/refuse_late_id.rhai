// An id must be defined before it is needed.
// payload: refuse_uneven_scalable.mlir
payload.match_op("arith.negf").distribute([2], payload.match_op("vector.vscale").results);
