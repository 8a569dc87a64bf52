payload.match_op("linalg.copy").tile_parallel([2, 2]);
attempt(|| payload.match_op("linalg.generic").fuse_into(payload.match_op("scf.forall")));
