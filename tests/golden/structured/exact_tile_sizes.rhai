// payload: uneven_maps.mlir
let op = payload.match_op("linalg.generic");
print(op.multitile_sizes(0, 5));
print(op.continuous_tile_sizes(0, 7));
payload.cse();
