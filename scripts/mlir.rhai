//! Ways of finding and testing ops that MLIR's `transform` dialect has. Scripts from `lanecraft convert` use them.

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

/// `ops`, which are in one function, in the opposite of program order.
fn last_first(ops) {
    if ops.len() < 2 { return ops; }
    let all = ops[0].function;
    all.find_ops("*", |op| op in ops).reversed
}

/// For each of `ops`, the op that makes its operand at `position`.
fn producers(ops, position) {
    handle(ops.to_array().map(|op| op.operands[position].definition))
}

/// The loops in `root` that hold no other loop.
fn innermost_loops(root) {
    root.find_ops("*", |op| op.is_loop && op.find_ops("*", |inner| inner.is_loop).len() == 1)
}

/// The `affine.for` loops in `root` that no other holds.
fn outermost_loops(root) {
    root.find_ops("affine.for", |op| !op.is_fallback && op.enclosing_loops.filter(|outer| outer.name == "affine.for").is_empty)
}

/// Those of them that start a perfect nest of `depth` loops.
fn bands(root, depth) {
    outermost_loops(root).filter(|outer| {
        let band = [outer];
        while band[-1].body.len == 1 && band[-1].body.name == "affine.for" { band.push(band[-1].body); }
        band.len() == depth
    })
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

/// Fails a matcher unless `holds`.
fn require(holds) {
    if !holds { throw "it does not match"; }
}

/// A parameter or a handle to values is one item, or an array of any other number. This is the array.
fn listed(items) {
    if type_of(items) == "array" { items } else { [items] }
}

/// The inverse of `listed`.
fn unlisted(items) {
    if items.len() == 1 { items[0] } else { items }
}

/// All items of an array of parameters or handles to values.
fn merged(parts) {
    let all = [];
    for part in parts { all += listed(part); }
    unlisted(all)
}

/// The ops in `root` in MLIR's order, with `root` itself last if `with_root`.
fn walk(root, with_root) {
    let all = [];
    for top in root {
        let ops = inner_first(top.find_ops("*"));
        all.push(if with_root { ops } else { ops - top });
    }
    handle(all)
}

/// The `positions` among `count`, or if `others` all but those. A negative one counts from the end.
fn picked(count, positions, others) {
    let found = positions.map(|at| if at < 0 { at + count } else { at });
    require(found.all(|at| at >= 0 && at < count));
    if !others { return found; }
    let rest = [];
    for at in 0..count {
        if at !in found { rest.push(at); }
    }
    rest
}

/// The picked ones of the values that `all` gives for each of `ops`.
fn values(ops, positions, others, all) {
    let found = [];
    for op in ops {
        let own = all.call(op);
        for at in picked(own.len(), positions, others) { found.push(own[at]); }
    }
    unlisted(found)
}

/// The ops whose results `values` are.
fn definitions(values) {
    handle(listed(values).map(|value| value.definition ?? throw "an argument has no op"))
}

/// The types of `values`, or of their elements.
fn types(values, elemental) {
    unlisted(listed(values).map(|value| if elemental { value.type.element } else { value.type }))
}

/// Fails unless `test` holds for each pair of numbers of two parameters.
fn compare(left, right, test) {
    // Numbers that are not `i64` are kept as MLIR's text for them.
    let number = |item| if type_of(item) == "string" { parse_int(item.split(" ")[0]) } else { item };
    let left = listed(left).map(number);
    let right = listed(right).map(number);
    require(left.len() == right.len());
    for at in 0..left.len() { require(test.call(left[at], right[at])); }
}

/// The sizes of the picked loops of `op`. Fails unless all are of `kind`, if that is not empty.
fn dims(op, positions, others, kind) {
    let sizes = [];
    for at in picked(op.iterators.len(), positions, others) {
        require(kind == "" || op.iterators[at] == kind);
        sizes.push(op.extents[at] ?? (1 << 63));
    }
    unlisted(sizes)
}

/// The `"value"`, `"map"` or defining `"op"` of the picked inputs. Fails unless their maps are of `kind`.
fn inputs(op, positions, others, kind, wanted) {
    operands(op, picked(op.inputs.len(), positions, others), kind, wanted)
}

/// The same for inits.
fn inits(op, positions, others, kind, wanted) {
    let first = op.inputs.len();
    operands(op, picked(op.inits.len(), positions, others).map(|at| first + at), kind, wanted)
}

private fn operands(op, positions, kind, wanted) {
    let found = [];
    for at in positions {
        let map = op.indexing_maps[at];
        require(kind == "" || if kind == "permutation" { map.is_permutation } else { map.is_projected_permutation });
        found.push(if wanted == "map" { map } else { op.operands[at] });
    }
    if wanted == "op" { definitions(found) } else { unlisted(found) }
}

/// The first user of `value`. Fails if there is none, or with `single` if there are more.
fn user(value, single) {
    let users = value.users;
    require(users.len() == 1 || !single && users.len() > 0);
    users[0]
}

/// The op that folds something into the old element of an init, and that something; or `()`.
private fn accumulation(op, init) {
    if init >= op.inits.len() { return (); }
    let old = op.arguments[op.inputs.len() + init];
    let combiner = op.yielded[init].definition;
    if combiner == () || combiner.operands.len() != 2 || old.users != combiner { return (); }
    [combiner, combiner.operands[if combiner.operands[0] == old { 1 } else { 0 }]]
}

/// Whether the body of `op` is a sum, product, minimum, maximum or bitwise reduction into `init`.
fn reduces(op, init) {
    let found = accumulation(op, init);
    found != () && ["add", "mul", "min", "max", "and", "or", "xor"].some(|stem| found[0].name.starts_with(`arith.${stem}`))
}

/// Whether the body of `op` yields its inputs.
fn passes_through(op) {
    op.yielded == op.arguments.extract(0, op.inputs.len())
}

private fn through_casts(value) {
    while value.definition != () && value.definition.operands.len() == 1 {
        value = value.definition.operands[0];
    }
    value
}

/// Whether the body of `op` combines, by the op `names[1]`, what `names[0]` makes of its two inputs.
fn contracts(op, names) {
    let found = accumulation(op, 0);
    if found == () || op.arguments.len() != 3 || found[0].name != names[1] { return false; }
    let product = through_casts(found[1]).definition;
    if product == () || product.name != names[0] { return false; }
    let factors = [];
    for factor in product.operands { factors.push(through_casts(factor)); }
    op.arguments[0] in factors && op.arguments[1] in factors
}

/// Whether `op` is elementwise, with any broadcasts and transposes.
fn is_pointwise(op) {
    for (map, at) in op.indexing_maps {
        if !map.is_projected_permutation || at >= op.inputs.len() && !map.is_permutation { return false; }
    }
    op.body.to_array().all(|inner| inner.is_elementwise || inner.name == "arith.constant")
}

/// For each of `roles`, the loops of `op` that its two inputs and its init use as that says: `0` not
/// at all, `1` as a dim and `+` in a sum.
private fn loops_by_role(op, roles) {
    require(op.inputs.len() == 2 && op.inits.len() == 1);
    let found = roles.map(|role| []);
    for dim in 0..op.iterators.len() {
        let role = "";
        for map in op.indexing_maps {
            role += if dim in map.dims { "1" } else if map.uses(dim) { "+" } else { "0" };
        }
        if role in roles { found[roles.index_of(role)].push(dim); }
    }
    found
}

/// The batch, `m`, `n` and `k` loops of a contraction.
fn contraction_dims(op) {
    loops_by_role(op, ["111", "101", "011", "110"]).map(|loops| if loops.len() == 1 { loops[0] } else { loops })
}

/// The batch, image, output channel, window, input channel and depth loops of a convolution, then its
/// strides and dilations.
fn convolution_dims(op) {
    let found = loops_by_role(op, ["101", "+01", "011", "+10", "110", "111"]);
    require(!found[1].is_empty());
    let image = op.indexing_maps[0];
    for loops in [found[1], found[3]] {
        found.push(loops.map(|dim| image.coefficient(image.loops.index_of(|uses| dim in uses), dim)));
    }
    found.map(|loops| if loops.len() == 1 { loops[0] } else { loops })
}
