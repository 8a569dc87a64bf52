// In another order the factors overflow before they meet a zero.
import "auto";
