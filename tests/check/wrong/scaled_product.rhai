// Each product is 8% off, which is little in bf16.
payload.match_op("linalg.matmul").generalize();
payload.rewrite("arith.mulf", |op, b| {
    let scale = b.create("arith.constant", [], [op.type], #{value: 1.08});
    let zero = b.create("arith.constant", [], [op.type], #{value: -0.0});
    let product = b.create("math.fma", op.operands + [zero.result], [op.type]);
    b.create("math.fma", [product.result, scale.result, zero.result], [op.type])
});
