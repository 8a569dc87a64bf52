// Nothing says what an op of another dialect does with a tensor.
payload.bufferize();
