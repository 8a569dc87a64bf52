// payload: softmax.mlir
payload.match_op("linalg.softmax").tile([2]);
payload.cse();
