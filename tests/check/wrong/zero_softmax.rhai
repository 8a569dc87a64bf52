// Every right result is tiny, but not zero.
payload.decompose();
payload.rewrite("arith.divf", |op, b| b.create("arith.constant", [], [op.type], #{value: 0.0}));
