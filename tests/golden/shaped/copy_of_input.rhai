// A copy of an argument stays if it is updated, so that the caller's buffer is still only read.
payload.canonicalize();
