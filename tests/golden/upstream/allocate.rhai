// A buffer that is returned is not freed, and one that stays inside is.
payload.match_op(["tensor.pad", "tensor.insert"]).allocate();
