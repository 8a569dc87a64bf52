// Four steps of the sum in each dot-product instruction.
import "bytes" as bytes;

let vectors = knob("vectors", [target.registers / 8, 2, 3]);
bytes::multiply(payload.match_op("linalg.matmul"), vectors, knob("many", [8, 4, 32]));
