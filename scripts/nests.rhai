//! The scheduler for nests of `affine` and `scf` loops over memrefs.
//!
//! It goes over the innermost loops several times. Each pass tries what their strides and reuse
//! suggest, and a verb that finds a dependence in the way refuses. What stays scalar goes to LLVM.

import "accesses" as accesses;
import "blocks" as blocks;
import "shape" as shape;
import "sweeps" as sweeps;

/// How much a vector along `each` would gain in `inner`: 1 for an access that it makes contiguous,
/// and less than nothing for a gather or scatter. One that `inner` keeps in a register hardly counts.
fn gain(each, inner) {
    let gain = 0.0;
    for access in accesses::all(inner) {
        let worth = switch accesses::stride(access, each) { 0 => 0.0, 1 => 1.0, -1 => 0.8, 2 | 3 | 4 => 0.3, _ => -2.0 };
        gain += if access.varies_with(inner) { worth } else { worth / 8 };
    }
    let filled = min(1.0 * accesses::trips(each) / accesses::lanes(inner), 1.0);
    if accesses::trips(each) < 3 { return -1.0; }
    if gain > 0 { gain * filled } else { gain }
}

/// Whether lanes along `each` keep the order of every float sum that must keep it.
fn keeps_sums(each, inner) {
    !accesses::accumulates(each, inner) || each.may_reorder
}

/// The loops around `inner` that are worth running in lanes, the best first.
fn candidates(inner) {
    let scored = [];
    for (each, depth) in accesses::nest(inner) {
        // A sum along the lanes ends in a chain of shuffles, which a short loop does not repay.
        let ending = if accesses::accumulates(each, inner) { 1.0 + 8.0 * accesses::lanes(inner) / max(accesses::trips(each), 1) } else { 1.0 };
        let worth = gain(each, inner);
        if worth > 0 { scored.push([worth / ending + depth / 100.0, each]); }
    }
    scored.sort(|left, right| (right[0] - left[0]).sign());
    scored.map(|pair| pair[1]).filter(|each| keeps_sums(each, inner))
}

/// Whether `each` can run in lanes as it stands.
fn can_vectorize(each) {
    let can = false;
    attempt(|| { each.super_vectorize([accesses::lanes(each)]); can = true; throw "only a trial"; });
    can
}

/// Whether lanes along `outer` would walk down the columns of an array that outgrows L2.
fn walks_columns(outer, inner) {
    let nest = accesses::span(inner, [outer]);
    let rows = nest.extract(1).reduce(|product, each| product * min(accesses::trips(each), 100), 1);
    rows >= 100 && accesses::all(inner).some(|access| {
        access.varies_with(outer) && accesses::stride(access, inner) == () && accesses::footprint(access, nest) > target.l2 * knob("wc", [1.0, 0.1, 8.0])
    })
}

/// Moves the best loop for lanes innermost, unless it is better off around sums in registers.
fn choose_order(inner) {
    for each in candidates(inner) {
        if each == inner {
            if inner.may_reorder { return; }
            continue;
        }
        let has_state = accesses::accumulates(inner, inner) || !inner.is_parallel;
        if has_state && !walks_columns(each, inner) && can_vectorize(each) { return; }
        let moved = attempt(|| {
            let carrying = accesses::span(inner, [each]).filter(|level| !level.results.is_empty());
            if !carrying.is_empty() && carrying[0] != each { carrying[0].expand(each); }
            accesses::sink(each, inner);
            if !each.may_reorder { throw "the loop would not run in lanes there either"; }
        });
        if moved || can_vectorize(each) { return; }
    }
}

/// How many trips of the loop around `inner` should share its loads, or hide the latency of its sums.
fn rows_to_jam(inner) {
    let outer = inner.parent;
    let moving = accesses::all(inner).filter(|access| access.varies_with(inner));
    let own = moving.filter(|access| access.varies_with(outer));
    if own.len() == moving.len() && !accesses::accumulates(inner, inner) || inner.body.len > 40 { return 1; }
    let rows = if own.len() <= 1 && accesses::loops(outer).len() == 2 { knob("j1", [8, 4]) } else { knob("j2", [4, 2, 8]) };
    while rows > 1 && rows > accesses::trips(outer) { rows /= 2; }
    rows
}

/// Runs several trips of the loop around `inner` side by side. Says whether it did.
fn jam(inner, rows) {
    let outer = inner.parent;
    let is_ragged = inner.varies_with(outer);
    attempt(|| {
        if is_ragged {
            if accesses::trips(outer) < 8 * rows { throw "the triangle is too small for tiles"; }
            accesses::cut_rectangle(inner, outer, outer, rows);
        }
        if outer.body.filter(|op| op.is_loop && op.varies_with(outer)).len > 0 { throw "the rows differ in length"; }
        let jammed = outer.unroll_and_jam(rows).main;
        for each in sweeps::children(jammed) { each.scalar_replace(); }
    })
}

/// Runs `inner` in lanes, with enough vectors at a time to hide the latency of its sums.
fn vectorize_inner(inner) {
    let lanes = accesses::lanes(inner);
    let sums = inner.results.len() + inner.statements.filter(|store| !store.varies_with(inner)).len;
    let vectors = if sums > 0 && inner.body.len < 16 * sums { max(4 / sums, 1) } else { 1 };
    while vectors > 1 && 4 * vectors * lanes > accesses::trips(inner) { vectors /= 2; }
    while lanes > 4 && lanes >= 2 * accesses::trips(inner) { lanes /= 2; }
    let stores = inner.statements.filter(|store| store.parent == inner && accesses::stride(store, inner) == 1);
    let parts = [inner];
    if sums == 0 && !stores.is_empty() && accesses::trips(inner) >= knob("al", [24, 8, 100000]) * lanes {
        attempt(|| parts += stores[0].align(target.vector_bits / 8).before.to_array());
    }
    for part in parts { part.super_vectorize([vectors * lanes]); }
}

/// Runs `outer` in lanes, around inner loops whose sums stay in registers.
fn vectorize_outer(outer, inner) {
    let lanes = accesses::lanes(outer);
    for each in sweeps::children(outer) { each.scalar_replace(); }
    let most = max(8 / max(max(inner.results.len(), inner.body.len / 12), 1), 1);
    let needed = shape::tiles(accesses::trips(outer), lanes);
    outer.super_vectorize([shape::tiles(needed, shape::tiles(needed, most)) * lanes]);
}

/// Whether some accesses run along `inner` and the others along the loop around it.
fn transposes(inner) {
    let outer = inner.parent;
    accesses::is_simple(outer) && outer.may_reorder && inner.may_reorder
        && accesses::all(inner).all(|access| access.stride_along(inner) == 1 || access.stride_along(outer) == 1)
}

/// Vectorizes the best of `inner` and the loops around it. Returns whether one did gain.
fn vectorize_best(inner) {
    for each in candidates(inner) {
        if attempt(|| if each == inner { vectorize_inner(inner); } else { vectorize_outer(each, inner); }) { return true; }
        if each == inner && attempt(|| {
            let parts = inner.separate();
            for part in handle([parts.before, parts.main, parts.after]).to_array() {
                if accesses::trips(part) > 1 { vectorize_inner(part); }
            }
        }) { return true; }
    }
    let side = shape::side(accesses::lanes(inner));
    transposes(inner) && attempt(|| inner.parent.super_vectorize([side, side]))
}

/// Runs independent recurrences in lanes, on transposed copies of their rows.
fn transpose_rows(inner) {
    let outer = inner.parent;
    accesses::isolate(inner, outer);
    outer.tile([2 * accesses::lanes(inner)]);
    inner.scalar_replace();
    for access in accesses::all(inner).filter(|access| accesses::stride(access, outer) == ()) {
        blocks::pack(access, outer, outer);
    }
    outer.super_vectorize([2 * accesses::lanes(inner)]);
}

/// Overlaps the rows of a loop in which each trip waits for the one before.
fn overlap_rows(inner) {
    let outer = inner.parent;
    if !accesses::is_simple(outer) || accesses::trips(outer) < 8 || accesses::trips(inner) < 16 || inner.may_reorder { return false; }
    if !outer.may_reorder { return !accesses::accumulates(inner, inner) && accesses::trips(inner) >= 64 && sweeps::wavefront(inner, knob("wf", [6, 4, 8])); }
    knob("tr", [true, false]) && !inner.statements.is_empty() && attempt(|| transpose_rows(inner)) || jam(inner, 4)
}

/// Calls `pass` on each scalar innermost loop in `root`, the deepest first.
fn each_innermost(root, pass) {
    let found = accesses::innermost(root).map(|inner| [inner.enclosing_loops.len, inner]);
    found.sort(|left, right| right[0] - left[0]);
    for pair in found {
        let inner = pair[1];
        if inner.is_live && inner.len == 1 && accesses::is_scalar(inner) && accesses::loops(inner).len() == 1 { pass.call(inner); }
    }
}

/// Schedules each nest in `root`.
fn vectorize(root) {
    if accesses::innermost(root).is_empty() { return; }
    root.promote_scalars();
    for outer in accesses::loops(root).filter(|each| !each.parent.is_loop && each.enclosing_loops.is_empty() && accesses::is_scalar(each)) {
        attempt(|| outer.test_overlap());
        if accesses::is_simple(outer) { sweeps::tile_time(outer); }
    }
    each_innermost(root, |inner| blocks::schedule(inner));
    each_innermost(root, |inner| choose_order(inner));
    sweeps::fuse_rows(root);
    let jammed = [];
    each_innermost(root, |inner| {
        if !accesses::is_simple(inner.parent) || jammed.contains(inner.parent) { return; }
        let best = candidates(inner).get(0);
        if best != inner || !inner.may_reorder { return; }
        let rows = rows_to_jam(inner);
        if rows > 1 && jam(inner, rows) { jammed = [inner.parent]; }
    });
    each_innermost(root, |inner| vectorize_best(inner) || overlap_rows(inner));
    each_innermost(root, |inner| if inner.may_reorder { vectorize_best(inner) });
}
