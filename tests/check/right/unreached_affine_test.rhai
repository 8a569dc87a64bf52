// The divisor is 0 where no lane gets to the test.
payload.find_ops("affine.for").super_vectorize([8]);
