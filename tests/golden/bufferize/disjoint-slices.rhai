// Tiles that cannot meet are updated in place; of two rows that swap, one is put aside.
payload.bufferize();
