// Arithmetic on `index` wraps, so a multiple of a counter may be negative.
payload.canonicalize();
import "auto";
