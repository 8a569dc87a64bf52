//! Loops whose iterations depend on each other, but not as a plain reduction: an argmax, a search,
//! a scan, a histogram.

import "shape" as shape;

/// Whether `inner` comes back to a float that it stores, whose terms lanes would reorder.
fn sums_in_memory(inner) {
    inner.statements.to_array().some(|store| !store.varies_with(inner) && store.operands[0].type.element.is_float)
}

/// The lanes of one register, for the data that `op` reads.
fn lanes_read(op) {
    let sources = if op.is_structured { op.inputs } else { [] };
    for load in op.find_ops(["affine.load", "memref.load", "tensor.extract"]) { sources.push(load.operands[0]); }
    shape::lanes_of(sources)
}

/// Whether `op` is a structured op that picks among the elements of long rows. Short rows change
/// their pick too often, and go side by side instead.
fn suits(op) {
    if op.recurrence != "selection" { return false; }
    let along = op.iterators.len() - 1;
    let rows = shape::volume(op, shape::loops(op, "parallel"));
    op.indexing_maps.all(|map| shape::suits(map, along)) && shape::may_exceed(op, along, if (rows ?? 4) < 4 { 64 } else { 2048 })
}

/// Skips long blocks, and in one that changes something, short ones.
fn select(op) {
    let lanes = lanes_read(op);
    op.skip_ahead(8 * lanes).skip_ahead(min(lanes, 16));
}

/// Schedules the recurrences among the loops of `function`.
fn schedule(function) {
    if function.simplify_recurrences() { function.canonicalize(); }
    for search in function.find_ops("scf.while") {
        let lanes = lanes_read(search);
        attempt(|| search.skip_ahead(8 * lanes).skip_ahead(min(lanes, 16)).remark("a search that skips blocks"));
    }
    for inner in function.find_ops(["affine.for", "scf.for"], |op| op.find_ops(["affine.for", "scf.for"]).len == 1) {
        let kind = inner.recurrence;
        if kind == () || (inner.extents[0] ?? 64) < 32 { continue; }
        attempt(|| {
            inner.remark(kind);
            switch kind {
                "selection" => select(inner),
                "scan" => if !sums_in_memory(inner) { inner.super_vectorize([2 * lanes_read(inner)]); },
                "histogram" => if inner.statements.len <= 2 { inner.privatize(4); },
            }
        });
    }
}
