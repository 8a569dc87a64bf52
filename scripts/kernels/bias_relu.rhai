// out[i, j] = max(x[i, j] + bias[j], 0), one row at a time.
import "streams" as streams;

streams::any_rows(payload.match_op("linalg.generic"), knob("short", [1, 2]), 1, knob("vectors", [1, 2, 4]));
