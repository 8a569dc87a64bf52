//! Ways of finding ops that MLIR's `transform` dialect has. Scripts from `lanecraft convert` use them.

/// `ops`, which are in source order, with each after those that it holds.
fn inner_first(ops) {
    let done = [];
    let open = [];
    for op in ops {
        while !open.is_empty() && !open[-1].encloses(op) {
            done.push(open.pop());
        }
        open.push(op);
    }
    open.reverse();
    handle(done + open)
}

/// For each of `ops`, the `nth` op around it that passes `test`, counting from 1.
fn parents(ops, nth, test) {
    let found = [];
    for op in ops {
        let around = op;
        for count in 0..nth {
            do {
                around = around.parent ?? throw `there is no such op around ${op.name}`;
            } until test.call(around);
        }
        found.push(around);
    }
    handle(found)
}

/// For each of `ops`, the op that makes its operand at `position`.
fn producers(ops, position) {
    handle(ops.to_array().map(|op| op.operands[position].definition))
}

/// The loops in `root` that hold no other loop.
fn innermost_loops(root) {
    root.find_ops("*", |op| op.is_loop && op.find_ops("*", |inner| inner.is_loop).len() == 1)
}

/// The structured ops in `root` that MLIR vectorizes unasked: of constant size, and with no sliding
/// window but that of a named 1-D convolution or pooling.
fn static_ops(root) {
    root.find_ops("*", |op| op.is_structured && !op.extents.contains(())).filter(|op| {
        let is_named_1d = op.name != "linalg.generic" && op.indexing_maps.all(|map| map.len <= 3);
        is_named_1d || op.indexing_maps.all(|map| map.loops.all(|loops| loops.len() <= 1))
    })
}

/// Whether `tile` takes `op`.
fn is_tileable(op) {
    op.name == "tensor.pad" || op.name.starts_with("linalg.") && !op.inits.is_empty()
}
