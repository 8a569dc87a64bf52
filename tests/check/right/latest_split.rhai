payload.named("i").split(0, #{after: 9223372036854775807});
