payload.named("i").interchange([1, 0]);
