// Without ids, an scf.forall runs them all.
// payload: add.mlir
payload.match_op("arith.addf").distribute([32]);
payload.canonicalize();
payload.cse();
