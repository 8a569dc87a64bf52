// Nothing is held to a sum that starts from new memory.
import "auto";
