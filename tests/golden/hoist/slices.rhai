// The loop may have no trips, and its second tile moves.
payload.hoist_slices();
