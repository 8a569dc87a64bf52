payload.named("i").tile([9223372036854775807]);
