// out[i, :] = table[ids[i], :]. The vectorizer finds that each row is one contiguous load.
import "streams" as streams;

streams::any_rows(payload.match_op("linalg.generic"), knob("short", [2, 1, 4]), 1, knob("vectors", [1, 2, 4]));
