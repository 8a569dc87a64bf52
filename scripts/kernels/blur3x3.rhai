// Rows that are computed together share the sums along each input row.
import "streams" as streams;

streams::rows(payload.match_op("linalg.generic"), knob("rows", [target.registers / 5, 4, 8]), knob("vectors", [1, 2]));
