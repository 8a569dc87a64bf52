payload.match_op("linalg.copy").tile([2, 0]);
payload.match_op("linalg.generic").fuse_into(payload.match_op("scf.for"));
