payload.named("blur_x").tile([1, 1, 1]);
