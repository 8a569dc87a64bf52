// A 4x4 matrix product is split into 2x2 blocks, one per pair of ids (i, j). When the
// extract_map moves onto the operands, the left one is sliced by i and the right one by j.
// The trap is to hand both ids to every operand, which slices the right one by i as well.
let kernel = payload.match_function("kernel");
kernel.canonicalize();
