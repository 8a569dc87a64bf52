payload.rewrite("arith.mulf", |op| op.operands[0]);
