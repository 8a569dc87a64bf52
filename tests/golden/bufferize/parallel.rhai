// Each iteration writes its own row in place, and has its own scratch.
payload.bufferize();
