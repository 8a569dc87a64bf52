// A tensor from a memref is a snapshot if the memref changes first; a result for a memref is
// computed in it.
payload.bufferize();
