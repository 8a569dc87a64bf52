// A scalar constant must be signless.
payload.canonicalize();
