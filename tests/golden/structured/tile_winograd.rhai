// payload: winograd.mlir
payload.match_op("linalg.winograd_filter_transform").tile([1]);
payload.match_op("linalg.winograd_input_transform").tile([0, 0, 1, 1]);
payload.match_op("linalg.winograd_output_transform").tile([0, 0, 1]);
payload.cse();
