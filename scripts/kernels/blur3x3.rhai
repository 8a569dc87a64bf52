// Rows that are computed together share the sums along each input row.
import "streams" as streams;

let short = knob("short", [streams::stencil_rows() / 2, 4, 2]);
let rows = knob("rows", [streams::stencil_rows(), 4, 8]);
streams::any_rows(payload.match_op("linalg.generic"), short, rows, knob("vectors", [1, 2]));
