import "streams" as streams;
streams::squares(payload.match_op("linalg.transpose"), 0, [knob("a", [1, 2, 4]), knob("b", [4, 1, 2])]);
