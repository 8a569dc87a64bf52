// The tiles in the loop are full, and a range that runs backwards does nothing.
// payload: tiles.mlir
let parts = payload.match_op("scf.for").peel();
print(parts.main.name + " " + parts.rest.name);
