// The two sizes must agree, though the interpreter stops before it can tell. The sum keeps its
// order, and only its products are fused.
import "auto";
