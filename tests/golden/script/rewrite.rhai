let product = payload.match_op("arith.mulf");
let changed = payload.rewrite("arith.mulf", |op, b| {
    let x = op.operands[0];
    if op.operands[1].constant == 2.0 { b.create("arith.addf", [x, x], [x.type]) }
});
print([changed, product.name]);
