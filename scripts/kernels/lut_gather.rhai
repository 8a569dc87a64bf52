// out[i, j] = table[keys[i, j]], as one long row of gathers.
import "streams" as streams;

streams::flat(payload.match_op("linalg.generic"), knob("vectors", [2, 1, 4]));
