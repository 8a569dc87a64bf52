// A masked write as wide as its tensor, while the old tensor is still needed. The write gets
// a new buffer, and the old contents must be copied in first: with a mask it is not a full
// overwrite.
let kernel = payload.match_function("kernel");
kernel.lower_mask();
payload.bufferize();
