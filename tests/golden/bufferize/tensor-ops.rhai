// The ops that have no twin on memrefs.
payload.bufferize();
