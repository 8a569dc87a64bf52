// A free in a branch leaves the buffer its place.
