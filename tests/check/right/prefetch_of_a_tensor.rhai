// Only a buffer can be prefetched.
payload.prefetch_inputs(["math.exp"], 4096, 8);
