// Once the sizes are resolved, the two reshapes cancel and the ops between them fuse.
payload.resolve_sizes();
payload.fold_data_movement();
payload.fuse_elementwise();
payload.canonicalize();
