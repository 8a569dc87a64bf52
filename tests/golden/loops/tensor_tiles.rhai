// The slices that the iterations update are compared like elements of a memref.
let loops = payload.match_op("linalg.matmul").tile([1, 3]).loops;
loops[0].interchange([1, 0]);
loops[1].interchange([1, 0]);
loops[0].unroll_and_jam(2);
