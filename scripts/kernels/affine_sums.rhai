let loops = payload.match_op("affine.for");
loops[1].super_vectorize([16]);
loops[0].unroll_and_jam(knob("rows", [4, 8, 2]));
