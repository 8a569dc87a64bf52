// The square of `%small` would underflow.
