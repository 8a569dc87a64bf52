//! Ops with no reduction: elementwise ops, broadcasts, look-ups, stencils and transposes.

import "shape" as shape;

/// The lanes of one register, for the operands that run along loop `along`.
fn lanes_along(op, along) {
    let maps = op.indexing_maps;
    shape::lanes_of(op.operands.filter(|operand, at| maps[at].uses(along)))
}

/// Whether the rows along loop `along` should share registers. Those that fill more than half of one
/// do only if loop `outer` has many.
fn packs_rows(op, along, outer) {
    let lanes = lanes_along(op, along);
    2 * op.extents[along] <= lanes || op.extents[along] < min(lanes, 16) && outer != () && shape::may_exceed(op, outer, 255)
}

/// The parallel loops so short that a tile takes them whole: the channels of a pixel, or the rows
/// and columns of a tiny matrix. One loop is always left over.
fn pixel(op) {
    let extents = op.extents;
    let dims = shape::output_map(op).dims;
    let found = [];
    let size = 1;
    for at in range(dims.len() - 1, 0, -1) {
        let extent = if dims[at] != () { extents[dims[at]] };
        if extent == () || size * extent > 36 { break; }
        if extent > 7 && (at + 1 < dims.len() || !packs_rows(op, dims[at], dims[at - 1])) { break; }
        found.push(dims[at]);
        size *= extent;
    }
    found
}

/// The loop that gets the lanes: the output's last one outside a pixel.
fn row_loop(op) {
    let whole = pixel(op);
    shape::output_map(op).dims.filter(|dim| !whole.contains(dim)).get(-1)
}

/// The other short loops that are best taken whole: they pick a channel of an input's pixels, or
/// share an input that runs along the row.
fn planes(op, along) {
    let reads = op.indexing_maps.map(|map| map.loops) + op.lookups;
    let extents = op.extents;
    let found = [];
    for dim in shape::loops(op, "parallel") {
        if dim == along || (extents[dim] ?? 5) > 4 { continue; }
        for read in reads {
            let moving = read.reduce(|all, loops| all + loops, []);
            if moving.contains(along) && (!moving.contains(dim) || read[-1].contains(dim)) { found.push(dim); break; }
        }
    }
    found
}

fn gcd(x, y) {
    if y == 0 { x } else { gcd(y, x % y) }
}

/// `lanes`, grown until `i / n` and `i % n` have the same pattern in each step of loop `along`.
fn in_phase(op, along, lanes) {
    for divisor in op.divisors[along] {
        let common = lanes * divisor / gcd(lanes, divisor);
        if divisor <= 8 || common <= 2 * lanes { lanes = common; }
    }
    lanes
}

/// Vectorizes along the output's rows, `rows` of them and `vectors` registers of each at a time.
fn rows(op, rows, vectors) {
    let along = row_loop(op);
    if along == () { return op.masked_vectorize(shape::sizes(op, 1, [])); }
    let extents = op.extents;
    let whole = pixel(op);
    let size = whole.reduce(|size, dim| size * extents[dim], 1);
    let lanes = lanes_along(op, whole.get(0) ?? along);
    // As many pixels as end with a register, but a whole register of any operand that has one element for each.
    let is_packed = op.indexing_maps.all(|map| !map.uses(along) || whole.some(|dim| map.uses(dim)));
    let count = if is_packed { lanes / gcd(lanes, max(size, 1)) } else { lanes };
    let chosen = [[along, in_phase(op, along, if size > 1 { count } else { vectors * lanes })]];
    let outer = shape::output_map(op).dims.filter(|dim| dim != along && !whole.contains(dim));
    if !outer.is_empty() && size == 1 { chosen.push([outer[-1], if shape::may_exceed(op, along, 2 * lanes) { rows } else { in_phase(op, outer[-1], rows) }]); }
    op.masked_vectorize(shape::sizes(op, 1, chosen + (whole + planes(op, along)).map(|dim| [dim, max(extents[dim], 1)])));
}

/// How many registers of a row of `op` are best written out, or `()`. An op that only picks and
/// moves elements would be held up by the branch at the end of each row. In a short row, all that
/// follows from the position folds away.
fn straight_row(op) {
    let along = row_loop(op);
    if along == () || op.iterators.len() < 2 || op.extents[along] == () || !pixel(op).is_empty() { return; }
    let registers = shape::tiles(op.extents[along], lanes_along(op, along));
    let is_light = op.body.len <= 12 && op.operands.len() + op.lookups.len() <= 3 && op.find_ops("math.*").is_empty();
    if !shape::looks_along(op, along) || op.find_ops("linalg.index").is_empty() { return; }
    if registers <= if is_light { target.registers / 2 } else { 4 } { max(registers, 1) } else if is_light { 4 }
}

/// Like `rows`, but short rows are taken whole, `short` of them at a time.
fn any_rows(op, short, rows, vectors) {
    let straight = straight_row(op);
    if straight != () && rows == 1 { return rows(op, 1, straight); }
    // A body that computes its subscripts has copies for its borders already.
    let is_plain = pixel(op).is_empty() && (op.find_ops("linalg.index").is_empty() || op.body.len <= 6);
    for pair in shape::by_length(op, if is_plain { row_loop(op) }, shape::short_rows(op), false) {
        let top = pair[1];
        if top == () { rows(pair[0], rows, vectors); } else { rows(pair[0], short, top / shape::lanes(pair[0])); }
    }
}

/// Whether the rows of `value` surely follow each other in memory.
fn is_dense(value) {
    let slice = value.definition;
    if slice?.name != "tensor.extract_slice" { return true; }
    let rows = value.type.shape.extract(1);
    !rows.contains(()) && rows == slice.operands[0].type.shape.extract(1) && is_dense(slice.operands[0])
}

/// Whether all shaped operands lie alike, and densely. A body that asks for its position would have
/// to divide to find it.
fn may_flatten(op) {
    let dims = shape::output_map(op).dims;
    op.indexing_maps.all(|map| map.len == 0 || map.dims == dims) && op.find_ops("linalg.index").is_empty()
        && op.operands.all(|it| is_dense(it))
}

/// Whether `op` makes long rows of a larger tensor. It can write them there, unless it is flattened.
fn fills_part(op) {
    let along = row_loop(op);
    let is_placed = op.consumers.len == 1 && ["tensor.pad", "tensor.concat", "tensor.insert_slice"].contains(op.consumers.name);
    is_placed && along != () && shape::may_exceed(op, along, 2 * shape::lanes(op))
}

/// Treats all the elements as one row where the layout allows it, so that only one edge is left.
fn flat(op, vectors) {
    if op.iterators.len() <= 1 || may_flatten(op) && !fills_part(op) && attempt(|| op.flatten()) {
        rows(op, 1, vectors);
    } else {
        any_rows(op, 1, 1, vectors);
    }
}

/// The loop along which an input is contiguous although the output is not, or `()`.
fn crossing_loop(op) {
    let along = shape::contiguous_loop(shape::output_map(op));
    for map in op.indexing_maps {
        let own = shape::contiguous_loop(map);
        if along != () && own != () && own != along && map.uses(along) { return own; }
    }
    for lookup in op.lookups {
        if lookup.len() > 1 && lookup[-1].len() == 1 && !lookup[-1].contains(along) && lookup.some(|loops| loops == [along]) { return lookup[-1][0]; }
    }
}

/// Moves squares of `side` elements through registers, for an op with a crossing loop.
fn squares(op, side) {
    let along = shape::contiguous_loop(shape::output_map(op));
    op.masked_vectorize(shape::sizes(op, 1, [[crossing_loop(op), side], [along, side]]));
}

/// Small squares waste fewer lanes at the edges, and whole registers make better use of memory.
fn transpose(op, long) {
    let lanes = shape::side(shape::lanes(op));
    for pair in shape::by_length(op, crossing_loop(op), [long], false) {
        squares(pair[0], if pair[1] == () { lanes } else { min(lanes, 8) });
    }
}

/// Whether several inputs are windows on one tensor, so that neighbouring rows share their loads.
fn is_stencil(op) {
    let sources = [];
    for input in op.inputs {
        let window = input.definition;
        if window == () || !["tensor.extract_slice", "memref.subview"].contains(window.name) { continue; }
        if (window.attribute("static_strides").get(-2) ?? 1) != 1 { continue; }
        if sources.contains(window.operands[0]) { return true; }
        sources.push(window.operands[0]);
    }
    false
}

/// Whether `op` transposes pixels of a few bytes, which scalar code moves fastest.
fn moves_pixels(op) {
    let whole = pixel(op);
    let along = row_loop(op);
    let bytes = (shape::volume(op, whole) ?? 8) * op.inits[0].type.bytes;
    let reads = op.indexing_maps.map(|map| map.loops) + op.lookups;
    whole.len() == 1 && bytes < 8 && op.body.len <= 8 && reads.some(|read| read.len() > 2 && read[-3].contains(along) && !read[-2].contains(along) && !read[-2].is_empty())
}

/// The rows of a stencil that one step computes. Each takes a register, and so does each of three taps
/// in the rows that they read, which are two more.
fn stencil_rows() {
    shape::held_rows(1 + 3, 2 * 3)
}

/// Whether `op` looks up at positions that it computes in floats, which its rows can share.
fn resamples(op) {
    !op.lookups.is_empty() && !op.find_ops(["arith.fptosi", "arith.fptoui"]).is_empty()
}

/// The kind of plan that suits `op`.
fn kind(op) {
    let across = crossing_loop(op);
    if across != () && pixel(op).is_empty() && shape::may_exceed(op, across, 4) { return "transpose"; }
    if moves_pixels(op) { "scalar" } else { "elementwise" }
}

/// The `.rows` that one step of an elementwise op takes, and the `.vectors` of each.
fn plan(op) {
    // A register of narrow elements takes several of positions.
    if resamples(op) { return #{rows: max(4 * target.vector_bits / 32 / max(shape::lanes(op), target.vector_bits / 32), 1), vectors: 1}; }
    if is_stencil(op) { return #{rows: stencil_rows(), vectors: 1}; }
    // A long chain of arithmetic, or a look-up, needs a second one beside it to fill the pipelines.
    let is_slow = !op.find_ops("math.*").is_empty()
        || !op.find_ops(["tensor.extract", "memref.load"]).is_empty() && (op.iterators.len() <= 1 || may_flatten(op));
    #{rows: 1, vectors: if is_slow { 2 } else { 1 }}
}

/// Schedules `op` as `plan` says.
fn apply(op, plan) {
    if plan.kind == "transpose" {
        transpose(op, 512);
    } else if plan.kind == "scalar" {
        op.to_loops();
    } else if resamples(op) {
        rows(op, plan.rows, plan.vectors);
    } else if plan.rows > 1 || is_stencil(op) {
        any_rows(op, max(plan.rows / 2, 1), plan.rows, plan.vectors);
    } else {
        flat(op, plan.vectors);
    }
}

/// Picks one of the above from the op's maps.
fn schedule(op) {
    apply(op, plan(op) + #{kind: kind(op)});
}
