// A window of one becomes a plain index, so the input is cut to the length of the loop.
payload.match_op("linalg.conv_1d").drop_unit_dims();
