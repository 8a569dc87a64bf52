// Once the copy has folded away, the input must not become the destination.
payload.canonicalize();
payload.bufferize();
