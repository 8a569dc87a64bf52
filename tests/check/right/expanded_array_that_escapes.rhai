payload.named("i").expand_arrays();
