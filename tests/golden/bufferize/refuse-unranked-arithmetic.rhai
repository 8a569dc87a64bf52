// There is no loop nest for an unknown rank.
payload.bufferize();
