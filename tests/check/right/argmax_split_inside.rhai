// The tiles of the inner loop run outside the outer one, so each lane meets equal keys out of order.
payload.match_op("linalg.generic").split_reduction([0, 0, 2]);
