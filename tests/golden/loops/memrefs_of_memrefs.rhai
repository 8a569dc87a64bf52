// The moved value is a memref, and no block of lanes.
import "auto";
