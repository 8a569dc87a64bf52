payload.apply_patterns(["vector.sink_mem_ops"]);
