// A count of no elements decides no size.
payload.canonicalize();
