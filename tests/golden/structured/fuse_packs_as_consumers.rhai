// payload: relayout_consumers.mlir
let pack = payload.match_op("linalg.pack");
attempt(|| pack.fuse_into(pack.function.match_op("linalg.add").tile([3]).loops[0]));
print(last_refusal().message);
pack.fuse_into(pack.function.match_op("linalg.add").tile([4]).loops[0]);
let unpack = payload.match_op("linalg.unpack");
unpack.fuse_into(unpack.function.match_op("linalg.add").tile_parallel([2]).loops[0]);
