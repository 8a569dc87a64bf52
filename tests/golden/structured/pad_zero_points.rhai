// payload: zero_points.mlir
let products = payload.match_op("linalg.quantized_matmul");
attempt(|| products.pad([0, 0, 4], #{copy_back: "memref.copy"}));
print(last_refusal().message);
products.pad([0, 0, 4], #{nofold: [4], copy_back: "linalg.copy"});
