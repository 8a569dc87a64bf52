// payload: winograd.mlir
payload.decompose();
payload.cse();
