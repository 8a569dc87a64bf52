payload.match_op("linalg.generic", |op| "reduction" in op.iterators);
