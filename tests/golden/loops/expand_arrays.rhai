// With a row of its own for each iteration, the product can be set apart.
// payload: scratch.mlir
let rows = payload.named("i").expand_arrays();
print(rows.is_parallel);
rows.fission();
