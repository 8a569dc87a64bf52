// A start value that meets no term may be infinite.
payload.find_ops("linalg.generic").split_reduction([4]);
