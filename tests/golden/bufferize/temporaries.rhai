// A row of scratch is allocated once, outside the loop; a bounded tile lives on the stack.
payload.bufferize();
