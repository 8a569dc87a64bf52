// Buffers that take turns or grow are handed from block to block, and each is freed once.
payload.bufferize();
