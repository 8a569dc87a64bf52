// The window loops are looped over, and the channels contract.
payload.match_op("linalg.conv_2d_nhwc_hwcf").masked_vectorize([1, 1, 4, 8, 1, 1, 3]);
payload.canonicalize();
payload.cse();
