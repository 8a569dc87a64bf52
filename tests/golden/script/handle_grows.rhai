// A handle follows its op into each copy.
let op = payload.match_op("linalg.generic");
op.tile([0, 2]).loops[0].unroll();
print(op.len());
for copy in op { print(copy.extents); }
print(op[2] == payload.match_op("linalg.generic")[-1]);
