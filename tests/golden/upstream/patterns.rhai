// Each set of rewrites keeps the results.
payload.apply_patterns(["tensor.decompose_concat", "tensor.rewrite_as_constant", "memref.erase_dead_alloc_and_stores"]);
payload.apply_patterns(["vector.lower_transpose", "vector.lower_interleave", "vector.split_transfer_full_partial"]);
