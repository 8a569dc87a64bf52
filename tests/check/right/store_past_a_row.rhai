// A vector may lie past the end of its row.
payload.apply_patterns(["vector.sink_mem_ops"]);
