// A sum that is exactly zero in only one order gives a NaN in that one, and 1 or -1 in the other.
payload.finished();
