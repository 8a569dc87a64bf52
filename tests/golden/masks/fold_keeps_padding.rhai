// A forwarded read keeps its padding, and one that may pass the end of a slice stays on it.
payload.canonicalize();
