// out[i, :] = table[ids[i], :]. The vectorizer finds that each row is one contiguous load.
import "shape" as shape;
import "streams" as streams;

let cases = shape::by_length(payload.match_op("linalg.generic"), 1, target.vector_bits / 4);
streams::rows(cases.short, knob("rows", [2, 1, 4]), 1);
streams::rows(cases.long, 1, knob("vectors", [1, 2]));
