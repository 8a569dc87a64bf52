// The first tap reads a slice, since its subscript now gives the loop its size.
payload.match_op("linalg.conv_1d").unroll_reduction();
