// Each part of a complex result has the allowance of the math functions that make it.
import "auto";
