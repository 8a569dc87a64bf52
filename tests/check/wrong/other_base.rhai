// The rows still sum to 1.
payload.decompose();
payload.rewrite("math.exp", |op, b| b.create("math.exp2", op.operands, [op.type]));
