let rows = knob("rows", [6, 4, 8]);                  // the first, unless -D or `tune` picks another
let vectors = knob("vectors", [target.registers / 8, 2, 3]);
let columns = vectors * target.vector_bits / 32;

let tiled = payload.match_op("linalg.matmul").tile([rows, columns, 1]);
tiled.op.masked_vectorize([rows, columns, 1]);       // any shape works: edges run under masks
payload.hoist();
