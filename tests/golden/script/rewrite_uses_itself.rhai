payload.rewrite("arith.mulf", |op, b| b.create("arith.negf", [op.result]));
