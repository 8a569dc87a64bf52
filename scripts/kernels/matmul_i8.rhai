import "products" as products;
products::multiply_bytes(payload.match_op("linalg.matmul"), knob("vectors", [4, 2, 3]), knob("many", [96, 48]));
