// The pad's result has a size that only the output tells.
import "auto";
