// payload: convolution.mlir
// The extra taps would meet real data, and zero times infinity is not zero.
payload.match_op("linalg.conv_1d_nwc_wcf").pad([0, 0, 0, 4]);
