// A memref cannot hold every type that a tensor can.
payload.bufferize();
