// The terms from the 600th on are dropped.
payload.match_op("linalg.matmul").generalize();
payload.rewrite("arith.addf", |op, b| {
    if op.result.users.name != "linalg.yield" { return; }
    let term = b.create("linalg.index", [], ["index"], #{dim: 2});
    let limit = b.create("arith.constant", [], ["index"], #{value: 600});
    let is_late = b.create("arith.cmpi", [term.result, limit.result], ["i1"], #{predicate: "sge"});
    let sum = b.create("arith.addf", op.operands, [op.type]);
    b.create("arith.select", [is_late.result, op.parent.arguments[-1], sum.result], [op.type])
});
