// payload: blocks.mlir
payload.decompose();
payload.cse();
