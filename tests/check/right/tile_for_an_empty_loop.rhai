payload.match_op("linalg.add").fuse_into(payload.match_op("scf.for")[0]);
