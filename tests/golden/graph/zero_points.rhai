payload.match_op(["linalg.matmul", "linalg.quantized_matmul"]).factor_zero_points();
payload.canonicalize();
