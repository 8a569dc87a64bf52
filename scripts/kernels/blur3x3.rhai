// Rows that are computed together share the sums along each input row.
import "streams" as streams;

let short = knob("short", [target.registers / 10, 4, 2]);
let rows = knob("rows", [target.registers / 5, 4, 8]);
streams::any_rows(payload.match_op("linalg.generic"), short, rows, knob("vectors", [1, 2]));
