payload.rewrite("linalg.generic", |op, b| { op.tile([4, 0]); });
