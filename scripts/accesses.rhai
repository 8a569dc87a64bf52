//! Questions about the loads and stores of a loop nest, and the moves that all its schedules share.

import "shape" as shape;

/// The loads in `root`, as an array.
fn loads(root) {
    root.find_ops(["affine.load", "memref.load"]).to_array()
}

/// The loads and stores in `root`, as an array.
fn all(root) {
    root.find_ops(["affine.load", "affine.store", "memref.load", "memref.store"]).to_array()
}

fn is_store(access) {
    access.name.ends_with("store")
}

/// The memref of a load or store.
fn buffer(access) {
    access.operands[if is_store(access) { 1 } else { 0 }]
}

/// The elements that `access` moves by in each step of `around`; `()` if it leaves its row, or
/// goes as far as a flat subscript does from row to row.
fn stride(access, around) {
    let step = if access.varies_with(around) { access.stride_along(around) } else { 0 };
    if step != () && step.abs() <= 8 { step }
}

/// The lanes of one register, for the widest elements that `root` touches.
fn lanes(root) {
    shape::lanes_of(all(root).map(|access| buffer(access)))
}

/// The lanes that cover `count` trips: whole registers of `full`, or else a power of two.
fn covering(count, full) {
    while full > 2 && full >= 2 * count { full /= 2; }
    shape::tiles(count, full) * full
}

/// Whether a bound of `each` is an integer that the loops around it compute or load.
fn has_data_ends(each) {
    each.operands.some(|end| end.definition?.name == "arith.index_cast" && !end.definition.enclosing_loops.is_empty())
}

/// The most trips of a loop. One with no known bound counts as long, unless data ends it.
fn trips(each) {
    min(each.max_extents[0] ?? if has_data_ends(each) { 64 } else { 2000 }, 1 << 40)
}

/// Whether the length of a loop changes with the loop around it.
fn is_triangular(each) {
    is_simple(each.parent) && each.varies_with(each.parent) && each.extents[0] == ()
}

/// The bytes that `access` goes through in the loops `nest`.
fn footprint(access, nest) {
    let bytes = buffer(access).type.bytes.to_float();
    for each in nest {
        if access.varies_with(each) { bytes *= trips(each); }
    }
    bytes
}

/// The loops in `root`, as an array.
fn loops(root) {
    root.find_ops(["affine.for", "scf.for", "affine.parallel", "scf.parallel"]).to_array()
}

/// Whether `op` is a loop with one variable.
fn is_simple(op) {
    op != () && op.is_loop && op.extents.len() == 1 && op.attribute("lanecraft.threads") == ()
}

/// Whether `root` works on memrefs one element at a time, and nobody has scheduled it.
fn is_scalar(root) {
    root.find_ops(["vector.*", "linalg.*", "affine.vector_*"]).is_empty() && !all(root).is_empty() && !root.is_fallback
}

/// The scalar loops in `root` that hold no other.
fn innermost(root) {
    loops(root).filter(|each| loops(each).len() == 1 && is_simple(each) && is_scalar(each))
}

/// `inner` and the loops directly around it, outermost first.
fn nest(inner) {
    let found = [inner];
    while is_simple(found[0].parent) { found.insert(0, found[0].parent); }
    found
}

/// The part of the nest around `inner` from the outermost of `some` inwards.
fn span(inner, some) {
    let found = nest(inner);
    while !some.contains(found[0]) { found.shift(); }
    found
}

/// Whether `each` carries a value, or comes back to an element that it stores in `inner`.
fn accumulates(each, inner) {
    !each.results.is_empty() || inner.statements.to_array().some(|store| !store.varies_with(each))
}

/// Runs `each` in lanes, and throws if that reorders a float sum without leave.
fn vectorize_in_order(each, lanes) {
    let is_free = !accumulates(each, each) || each.may_reorder;
    let vectorized = each.super_vectorize([lanes]);
    if !is_free && vectorized.results.some(|sum| sum.type.is_vector && sum.type.element.is_float) { throw "it would reorder a sum"; }
    vectorized
}

/// Sets `inner` apart from the other statements in the loops from `outer` inwards, where it can be.
fn isolate(inner, outer) {
    let around = span(inner, [outer]);
    for level in range(around.len() - 2, -1, -1) {
        let each = around[level];
        attempt(|| each.fission(inner));
    }
}

/// Swaps the loop `outer` with the one in it that holds `inner`, which may have to run backwards.
fn swap(outer, inner) {
    if outer.body.filter(|op| op.is_loop).len > 1 { outer.fission(inner); }
    if attempt(|| outer.interchange([1, 0])) { return; }
    let nest = loops(outer);
    if nest.len() > 1 { nest[1].reverse(); }
    outer.interchange([1, 0]);
}

/// Moves the loop `outer` inwards, until the statements of `inner` are directly in it.
fn sink(outer, inner) {
    let access = all(inner).get(0) ?? throw "the loop touches no memory";
    while access.enclosing_loops[-1] != outer { swap(outer, access); }
}

/// Cuts `outer` into tiles of `size` trips, and sets apart the rectangle of `inner` that all trips of
/// a tile share. The loop over the tiles goes around `top`, which is `outer` or a loop around it.
fn cut_rectangle(inner, outer, top, size) {
    let tiles = outer.tile([size]).loops[0];
    while top != outer && top.encloses(tiles) { swap(tiles.parent, inner); }
    outer.split_inner();
    isolate(inner, top);
}

/// Whether the bounds of a loop from `outer` down to `inner` change with `outer`.
fn is_ragged(outer, inner) {
    span(inner, [outer]).extract(1).some(|each| each.varies_with(outer))
}

/// Whether all lanes that `write` stores lie in different rows, which are too long to be stored whole.
fn walks_column(write) {
    let map = write.attribute("permutation_map");
    if map == () { return false; }
    let sizes = write.operands[1].type.shape;
    let walks = false;
    for (dim, at) in map.dims {
        if write.operands[0].type.shape[at] == 1 { continue; }
        let row = sizes.extract(dim + 1);
        if !row.contains(()) && row.reduce(|all, size| all * size, 1) <= 16 { return false; }
        walks = true;
    }
    walks
}

/// The stores in `root` that move their lanes one at a time.
fn scatters(root) {
    root.find_ops("vector.scatter").to_array() + root.find_ops("vector.transfer_write").to_array().filter(|write| walks_column(write))
}

/// Vectorizes a nest that `promote` has made, in squares if it transposes.
fn vectorize_copy(copy) {
    let levels = loops(copy);
    let width = lanes(copy);
    if levels.len() == 1 || !all(copy).some(|access| stride(access, levels[-1]) == ()) {
        return levels[-1].super_vectorize([min(covering(trips(levels[-1]), width), 8 * width)]);
    }
    levels[-2].super_vectorize(levels.extract(-2).map(|each| min(covering(trips(each), width), shape::side(width))));
}

/// Gives `access` a buffer for the loops from `above` inwards, with the loop `last` along its rows.
fn pack(access, above, last) {
    let moving = span(access.enclosing_loops[-1], [above]).filter(|each| access.varies_with(each));
    let order = [];
    for (each, at) in moving {
        if each != last { order.push(at); }
    }
    for copy in access.promote(#{above: above, order: order + [moving.index_of(last)]}).copies { vectorize_copy(copy); }
}
