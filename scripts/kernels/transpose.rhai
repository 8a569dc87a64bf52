// Squares are transposed in registers.
import "streams" as streams;

streams::transpose(payload.match_op("linalg.transpose"), knob("long", [512, 128]));
