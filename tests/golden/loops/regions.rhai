// A pattern that lowers an op to a loop around a copy of its body.
payload.rewrite("linalg.map", |op, b| {
    let bounds = [0, op.type.shape[0], 1].map(|value| b.create("arith.constant", [], ["index"], #{value: value}));
    let body = b.region(["index", op.type], |b, arguments| {
        let elements = [op.inputs[0], arguments[1]].map(|source| b.create("tensor.extract", [source, arguments[0]]));
        let yielded = b.copy_body(op, elements);
        b.create("scf.yield", [b.create("tensor.insert", [yielded[0], arguments[1], arguments[0]])]);
    });
    b.create("scf.for", bounds + op.inits, [op.type], #{}, [body])
});
