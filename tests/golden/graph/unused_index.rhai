// The index of an argmax goes if nothing uses it.
payload.canonicalize();
