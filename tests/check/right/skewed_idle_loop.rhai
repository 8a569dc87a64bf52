payload.named("j").skew(payload.named("i"), 1);
