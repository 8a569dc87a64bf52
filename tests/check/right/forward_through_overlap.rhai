// Lanes of this store share elements.
payload.apply_patterns(["memref.erase_dead_alloc_and_stores"]);
