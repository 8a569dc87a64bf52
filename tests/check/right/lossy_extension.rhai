// A wider float need not hold a narrower one.
payload.canonicalize();
