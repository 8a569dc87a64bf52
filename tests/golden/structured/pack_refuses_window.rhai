// payload: convolution.mlir
payload.match_op("linalg.conv_1d_nwc_wcf").pack([0, 2]);
