// payload: selections.mlir
payload.match_function("argmax").match_op("linalg.generic").split_reduction(4);
payload.match_function("last_least").match_op("linalg.generic").split_reduction(3, #{parallel: true, threads: false});
