// A bound of at most zero, in any dim, gives all false.
payload.canonicalize();
