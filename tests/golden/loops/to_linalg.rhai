// The start value gets a nest of its own, and a subscript that falls stays in the body.
payload.named("f").to_linalg();
payload.named("j").to_linalg();
