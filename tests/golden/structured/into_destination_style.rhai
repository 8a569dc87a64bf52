// payload: made_tensors.mlir
payload.match_op("tensor.from_elements").into_destination_style();
payload.match_op("tensor.generate").into_destination_style();
payload.cse();
