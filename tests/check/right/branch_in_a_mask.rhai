// A mask holds in the branches inside it.
payload.apply_patterns(["vector.reduce_lanewise"]);
