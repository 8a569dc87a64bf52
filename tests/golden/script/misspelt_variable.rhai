let tiled = payload.match_op("linalg.generic").tile([4, 0]);
print(tilde.op);
