// The body stores by itself.
import "auto";
