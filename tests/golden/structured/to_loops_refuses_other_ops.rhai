// payload: softmax.mlir
payload.match_op("linalg.softmax").to_loops();
