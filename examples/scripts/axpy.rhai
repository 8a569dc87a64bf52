let lanes = knob("lanes", target.vector_bits / 32);
let tiled = payload.match_op("linalg.generic").tile([lanes]);
tiled.op.masked_vectorize([lanes]);
