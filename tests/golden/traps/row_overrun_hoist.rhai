// A vector access runs past the end of its row into the next one, so rows are not independent. The
// load sees the running sum, so the sum cannot stay in a register.
import "auto" as built_in;
