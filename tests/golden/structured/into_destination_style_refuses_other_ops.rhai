// payload: matmul.mlir
payload.match_op("arith.constant").into_destination_style();
