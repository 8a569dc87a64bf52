// The position is in range only in the branch.
payload.apply_patterns(["vector.sink_mem_ops"]);
