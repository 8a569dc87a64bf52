// Native code has no vectors of f80.
import "auto";
