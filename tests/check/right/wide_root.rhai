// The interpreter has the root only in f64.
