// payload: convolution.mlir
let whole = payload.match_op("linalg.conv_1d_nwc_wcf");
attempt(|| whole.drop_unit_dims(#{windows: true}));
print(last_refusal().message);
whole.tile([0, 1, 0, 1]).op.drop_unit_dims(#{windows: true});
