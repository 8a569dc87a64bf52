payload.rewrite(#{
    "arith.mulf": |op, b| b.create("arith.divf", op.operands),
    "arith.divf": |op, b| b.create("arith.mulf", op.operands),
});
