// Native code has addresses of its own.
import "auto";
