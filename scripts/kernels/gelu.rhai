// The matrix as one long row, several registers at a time to hide the latency of `tanh`.
import "streams" as streams;

streams::flat(payload.match_op("linalg.generic"), knob("vectors", [4, 2, 1]));
