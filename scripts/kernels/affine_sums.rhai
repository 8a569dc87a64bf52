// Both sums lane-wise along a row, and several rows side by side.
let loops = payload.match_op("affine.for");

loops[1].super_vectorize([knob("vectors", [1, 2]) * target.vector_bits / 32]);
loops[0].unroll_and_jam(knob("rows", [4, 8, 2]));
