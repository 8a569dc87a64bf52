payload.named("i").coalesce();
