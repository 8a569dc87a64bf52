// payload: bytes.mlir
payload.match_op("linalg.matmul").make_unsigned(0);
