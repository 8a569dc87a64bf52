// out[i, j] = max(x[i, j] + bias[j], 0), one register at a time.
let lanes = target.vector_bits / 32;

payload.match_op("linalg.generic").masked_vectorize([1, knob("vectors", [1, 2, 4]) * lanes]);
