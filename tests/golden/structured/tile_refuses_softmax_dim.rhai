// payload: softmax.mlir
payload.match_op("linalg.softmax").tile([0, 4]);
