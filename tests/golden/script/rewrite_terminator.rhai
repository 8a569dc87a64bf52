payload.rewrite("linalg.yield", |op, b| []);
