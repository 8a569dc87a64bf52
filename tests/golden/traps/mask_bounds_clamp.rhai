// Mask bounds are clamped to the dim: below zero means no lanes, above the size means all.
// That holds for a row taken at a run-time position, and for bounds that do not fit in 32
// bits (2^32 + 1 is all lanes, 2 - 2^32 is none).
let kernel = payload.match_function("kernel");
kernel.canonicalize();
