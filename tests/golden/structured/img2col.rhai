// payload: convolution.mlir
payload.match_op("linalg.conv_1d_nwc_wcf").img2col();
payload.cse();
