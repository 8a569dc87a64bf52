import "streams" as streams;
streams::squares(payload.match_op("linalg.transpose"), knob("side", [16, 8]));
