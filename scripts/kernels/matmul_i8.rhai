import "products" as products;
let op = payload.match_op("linalg.matmul");
products::group_bytes(op);
products::multiply(op, knob("vectors", [4, 2, 3]), knob("packed", [false, true]), 4);
