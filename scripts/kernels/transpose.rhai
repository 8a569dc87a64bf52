// Squares are transposed in registers. Small ones waste fewer lanes at the edges.
import "shape" as shape;
import "streams" as streams;

let lanes = target.vector_bits / 32;
let cases = shape::by_length(payload.match_op("linalg.transpose"), 0, knob("long", [512, 128]));
streams::squares(cases.short, min(lanes, 8));
streams::squares(cases.long, lanes);
