// With no sizes, a tile is taken whole: its bound gives the size.
// payload: add.mlir
payload.match_op("linalg.add").tile([12]).op.masked_vectorize();
payload.canonicalize();
payload.cse();
