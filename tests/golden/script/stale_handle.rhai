// The handle follows its op through `tile`; the rewrite then removes that op.
// check: off (the rewrite is wrong on purpose)
let op = payload.match_op("linalg.generic");
op.tile([4, 0]);
print(op.max_extents);
payload.rewrite("linalg.generic", |op, b| op.inputs);
print(op.is_live);
op.generalize();
