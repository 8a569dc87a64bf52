payload.rewrite("arith.mulf", |op, b| b.create("arith.extf", [op.operands[0]], ["f64"]));
