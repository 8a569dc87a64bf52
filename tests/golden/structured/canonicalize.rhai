// payload: redundant.mlir
payload.canonicalize();
