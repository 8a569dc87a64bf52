payload.rewrite("arith.mulf", |op, b| b.create("func.call", op.operands, ["f32"], #{ callee: "@missing" }));
