// A new buffer is dense, so it cannot have this layout.
payload.bufferize();
