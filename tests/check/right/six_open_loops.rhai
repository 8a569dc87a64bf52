// The likely number of terms is beyond 64 bits.
import "auto";
