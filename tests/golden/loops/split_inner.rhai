// A tile of rows gets a rectangle, in which its rows are independent.
// payload: factor.mlir
payload.promote_scalars();
let rows = payload.named("i")[0];
rows.tile([4]);
rows.split_inner();
print(rows.fission()[0].is_parallel);
