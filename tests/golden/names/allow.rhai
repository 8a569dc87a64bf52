payload.allow("reassoc");
(payload.named("bent") + payload.named("shares")).allow(["afn"]);
payload.decompose();
