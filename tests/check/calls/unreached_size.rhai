payload.bufferize();
