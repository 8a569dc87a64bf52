// The shift gets a buffer of its own: the input belongs to the caller.
payload.match_op("linalg.matmul").make_unsigned(0);
payload.bufferize();
