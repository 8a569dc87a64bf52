//! What the other modules ask about a structured op, and lists of sizes for its loops.

/// The lanes of one register, for the widest data that `op` touches. Narrow floats are computed on as `f32`.
fn lanes(op) {
    lanes_of(op.operands)
}

fn lanes_of(values) {
    let bits = 8;
    for operand in values {
        let element = operand.type.element;
        bits = max(bits, if element.is_index { 32 } else { max(element.bits ?? 64, if element.is_float { 32 } else { 8 }) });
    }
    let lanes = 1;
    while 2 * lanes * bits <= target.vector_bits { lanes *= 2; }
    lanes
}

/// How long `rows` rows of the widest data of `op` can be, and still fit in `bytes`.
fn fitting(op, rows, bytes) {
    bytes / rows / (target.vector_bits / 8 / lanes(op))
}

/// The most rows that the registers hold, if each takes `each` of them and all share `common`.
fn held_rows(each, common) {
    max((target.registers - common) / each, 1)
}

/// The width, in registers, of the widest contraction tile that is still six rows high. Each column
/// takes six sums and a load, and all share a broadcast.
fn tile_width() {
    held_rows(6 + 1, 1)
}

/// The side of the largest square that is worth transposing in registers of `lanes`.
fn side(lanes) {
    min(lanes, 16)
}

/// The map of the first output.
fn output_map(op) {
    op.indexing_maps[op.inputs.len()]
}

/// The loop along which an operand's elements are neighbours in memory, or `()`.
fn contiguous_loop(map) {
    if map.len == 0 { return; }
    let found = ();
    for dim in map.loops[-1] {
        if map.coefficient(map.len - 1, dim) == 1 { found = found ?? dim; }
    }
    found
}

/// Whether a vector along loop `dim` is a broadcast or a plain load for this operand, or with a
/// small stride a few loads and shuffles.
fn suits(map, dim) {
    for position in 0..map.len {
        let step = map.coefficient(position, dim);
        if step != 0 && (step == () || step < 0 || step > 4 || position != map.len - 1) { return false; }
    }
    true
}

/// Whether loop `dim` moves only the last subscript of each look-up.
fn looks_along(op, dim) {
    op.lookups.all(|lookup| lookup.extract(0, lookup.len() - 1).all(|loops| !loops.contains(dim)))
}

/// The order of an operand's dims that makes it contiguous along loop `dim`.
fn order_along(map, dim) {
    let dims = map.dims;
    (dims.filter(|other| other != dim) + [dim]).map(|each| dims.index_of(each))
}

/// The loops of one kind: `"parallel"` or `"reduction"`.
fn loops(op, kind) {
    let found = [];
    for (iterator, dim) in op.iterators {
        if iterator == kind { found.push(dim); }
    }
    found
}

/// One size for each loop: `others`, but for the `[dim, size]` pairs in `chosen`. A pair whose dim
/// is `()` is skipped, and no size goes beyond what its loop can be.
fn sizes(op, others, chosen) {
    let most = op.max_extents;
    let sizes = [];
    sizes.pad(most.len(), others);
    for pair in chosen {
        if pair[0] != () { sizes[pair[0]] = pair[1]; }
    }
    for (size, dim) in sizes {
        if most[dim] != () && size > most[dim] { sizes[dim] = max(most[dim], 1); }
    }
    sizes
}

/// Whether loop `dim` may be longer than `length`.
fn may_exceed(op, dim, length) {
    (op.max_extents[dim] ?? length + 1) > length
}

/// Gives `op` a copy for each range of the extent of loop `dim`, and returns `[copy, top]` pairs.
/// `tops` ascend; the range above them all has `()` as its top. Only ranges that the extent can
/// lie in get a copy. With `producers`, those are copied too.
fn by_length(op, dim, tops, producers) {
    if dim == () { return [[op, ()]]; }
    let extent = op.extents[dim];
    if extent != () {
        return [[op, tops.find(|top| top >= extent)]];
    }
    let cuts = tops.filter(|top| may_exceed(op, dim, top));
    let last = tops.get(cuts.len());
    if !cuts.is_empty() { op.specialize_size(dim, cuts, producers); }
    op.reversed.to_array().zip(cuts + [last], |copy, top| [copy, top])
}

/// The lengths of rows so short that code with no loop along them is much faster.
fn short_rows(op) {
    [2, 3, 4].map(|vectors| vectors * lanes(op))
}

/// Whether loop `dim` moves a window or a stride over the operand with this map.
fn slides(map, dim) {
    map.uses(dim) && !map.dims.contains(dim)
}

/// Whether `value` is a constant as it stands, or a slice or reshape of one.
fn is_stored(value) {
    let op = value.definition;
    while op != () && ["tensor.extract_slice", "tensor.expand_shape", "tensor.collapse_shape", "tensor.cast"].contains(op.name) {
        op = op.operands[0].definition;
    }
    op?.name == "arith.constant"
}

/// `count / size`, rounded up.
fn tiles(count, size) {
    count / size + if count % size > 0 { 1 } else { 0 }
}

/// The product of the extents of `dims`; `()` if one has no bound.
fn volume(op, dims) {
    let most = op.max_extents;
    let volume = 1;
    for dim in dims {
        if most[dim] == () || most[dim] > (1 << 40) / max(volume, 1) { return; }
        volume *= most[dim];
    }
    volume
}
