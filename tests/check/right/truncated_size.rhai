// A narrow integer does not hold every size.
payload.fold_data_movement();
