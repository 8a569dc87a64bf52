// The inner loops end at the size of a tensor that a half-built loop carries.
payload.match_op("linalg.matmul").tile([0, 1, 2]);
payload.fold_data_movement();
payload.match_op("linalg.generic").tile([1, 2]);
payload.match_op("scf.for")[0].unroll_and_jam(2);
