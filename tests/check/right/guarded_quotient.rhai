attempt(|| payload.named("i").separate());
