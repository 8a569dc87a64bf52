// payload: convolution.mlir
// Strides and dilations widen the slice of the input.
payload.match_op("linalg.conv_1d_nwc_wcf").tile([0, 4, 0, 2]);
payload.cse();
