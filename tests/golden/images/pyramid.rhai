// The ring holds the three rows that one step reads, rounded up to four.
payload.named("detail").slide(payload.named("half"));
