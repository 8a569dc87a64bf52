// A transpose passes a collapse, and the op that looks elements up in it takes over the layout.
payload.fold_data_movement();
