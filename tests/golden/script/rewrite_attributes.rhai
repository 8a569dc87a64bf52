// A name without a dot labels a pattern that is tried on every op.
payload.rewrite("needless select", |op, b| {
    if op.name != "arith.mulf" { return; }
    let x = op.operands[0];
    let zero = b.create("arith.constant", [], ["f32"], #{ value: 0 });
    let is_zero = b.create("arith.cmpf", [x, zero], ["i1"], #{ predicate: "oeq" });
    b.create("arith.select", [is_zero, x, b.create("arith.addf", [x, x])])
});
print(payload.match_op("arith.cmpf").attribute("predicate"));
