import "products" as products;
products::multiply(payload.match_op("linalg.*", |op| op.is_structured && !op.is_parallel), knob("vectors", [4, 2, 3]), knob("packed", [false, true]), knob("depth", [1, 2, 4]));
