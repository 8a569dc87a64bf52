// A whole tensor is read and then written, under a mask, over another tensor of the same
// type. The result is a mix of the two, so it cannot be folded to the source.
let kernel = payload.match_function("kernel");
kernel.canonicalize();
