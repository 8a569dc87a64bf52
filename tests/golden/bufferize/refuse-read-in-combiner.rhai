// There is no place after the combiner at which to free the table.
payload.bufferize();
