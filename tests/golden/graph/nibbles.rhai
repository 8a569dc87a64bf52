// Interleaved weights go into the product, through a reshape and a transpose.
payload.fold_data_movement();
payload.fuse_elementwise();
