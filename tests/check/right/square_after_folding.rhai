// The factors are elements, however they are spelt, so this is a contraction.
import "auto";
