// Each scalar temporary gets what the other held.
// payload: delay_line.mlir
payload.match_op("affine.for")[0].unroll_and_jam(2);
