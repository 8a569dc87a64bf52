// Four steps of the sum in each dot-product instruction.
import "products" as products;

let vectors = knob("vectors", [target.registers / 8, 2, 3]);
products::multiply_bytes(payload.match_op("linalg.matmul"), vectors, knob("many", [96, 48]));
