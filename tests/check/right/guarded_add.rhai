// The sizes agree only in the branch.
payload.apply_patterns(["linalg.fold_add_into_dest"]);
