// An update copies when the old value is read later, in a later iteration, or by the op itself.
payload.bufferize();
