import "streams" as streams;
streams::rows(payload.match_op("linalg.generic"), knob("rows", [1, 2, 4]), knob("vectors", [1, 2, 4]));
