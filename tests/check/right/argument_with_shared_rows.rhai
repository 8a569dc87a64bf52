// Two elements with one address start with one value.
import "auto";
