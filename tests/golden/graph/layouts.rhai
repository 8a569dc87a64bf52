// The convolution's layout passes through the pad and the pooling. Only the last op turns it back.
payload.match_op("linalg.conv_2d_nchw_fchw").transpose_result([0, 2, 3, 1]);
payload.fold_data_movement();
payload.match_op("tensor.pad").fill_borders();
