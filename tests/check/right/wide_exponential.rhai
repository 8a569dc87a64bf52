// The interpreter has the exponential only in the range of f64.
