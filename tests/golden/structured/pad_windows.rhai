// payload: convolution.mlir
payload.match_op("linalg.conv_1d_nwc_wcf").pad([0, 4, 0, 0, 4]);
payload.cse();
