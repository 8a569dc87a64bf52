// Constants move into types, and casts, sizes and slices are seen through.
payload.canonicalize();
