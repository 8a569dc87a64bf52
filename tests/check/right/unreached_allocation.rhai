// The size is absurd if the loop has no trip.
payload.match_op("tensor.empty").allocate();
