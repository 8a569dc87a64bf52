payload.apply_patterns(["linalg.fold_add_into_dest"]);
