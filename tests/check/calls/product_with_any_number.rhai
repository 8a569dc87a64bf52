payload.canonicalize();
