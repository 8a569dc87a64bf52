payload.rewrite("arith.mulf", |op, b| b.create("arith.addi", op.operands, [op.type]));
