//! Nests of `affine` and `scf` loops over memrefs.

import "shape" as shape;

/// The loads and stores in `nest`.
fn accesses(nest) {
    nest.find_ops(["affine.load", "affine.store", "memref.load", "memref.store"])
}

/// How much a vector along `candidate` would gain: one for each access that it makes contiguous,
/// less two for each that it makes a gather or a scatter.
fn gain(candidate) {
    let gain = 0;
    for access in accesses(candidate) {
        gain += switch access.stride_along(candidate) { 0 => 0, 1 => 1, _ => -2 };
    }
    gain
}

/// The lanes of one register, for the widest elements that `nest` touches.
fn lanes(nest) {
    let buffers = [];
    for access in accesses(nest) { buffers += access.operands.filter(|operand| operand.type.is_memref); }
    shape::lanes_of(buffers)
}

/// Vectorizes `inner`, and runs `rows` iterations of the loop around it side by side.
fn vectorize_rows(inner, vectors, rows) {
    let outer = inner.parent;
    let has_sums = !inner.results.is_empty() || !inner.body.filter(|op| op.is_loop).is_empty();
    inner.super_vectorize([vectors * lanes(inner)]);
    if outer.is_loop && has_sums && rows > 1 {
        attempt(|| outer.unroll_and_jam(rows));
    }
}

/// The loops in `root` that hold no other.
fn innermost_loops(root) {
    root.find_ops(["affine.for", "scf.for"], |op| op.find_ops(["affine.for", "scf.for"]).len == 1)
}

/// Whether the loop around `inner` sums into memory, and the one around that reuses a load. With
/// the summing loop innermost, a tile of such a product stays in registers.
fn sums_outside(inner) {
    let summing = inner.parent;
    if !summing.is_loop || !summing.parent.is_loop { return false; }
    let stores = inner.find_ops(["affine.store", "memref.store"]).to_array();
    !stores.is_empty() && stores.all(|store| store.stride_along(summing) == 0 && store.stride_along(inner) == 1)
        && accesses(inner).to_array().some(|access| access.stride_along(summing.parent) == 0)
}

/// Whether some accesses run along `inner` and the others along the loop around it.
fn transposes(inner) {
    let outer = inner.parent;
    let all = accesses(inner).to_array();
    outer.is_loop && !all.is_empty() && outer.may_reorder && inner.may_reorder
        && all.all(|access| access.stride_along(inner) == 1 || access.stride_along(outer) == 1)
}

/// Vectorizes the best of `innermost` and the loops around it. Returns whether one did gain.
fn vectorize_best(innermost) {
    let candidates = [];
    for candidate in handle([innermost, innermost.enclosing_loops.reversed]) {
        let gain = gain(candidate);
        if gain > 0 && candidate.may_reorder { candidates.push([gain, candidate]); }
    }
    candidates.sort(|left, right| right[0] - left[0]);
    for pair in candidates {
        let candidate = pair[1];
        let vectors = if candidate == innermost { 1 } else { 2 };
        if attempt(|| vectorize_rows(candidate, vectors, 4)) { return true; }
    }
    false
}

/// Vectorizes each nest in `root`.
fn vectorize(root) {
    for inner in innermost_loops(root) {
        if sums_outside(inner) { attempt(|| inner.parent.interchange([1, 0])); }
    }
    for inner in innermost_loops(root) {
        if !inner.is_live || inner.len != 1 || vectorize_best(inner) || !transposes(inner) { continue; }
        let side = shape::side(lanes(inner));
        attempt(|| inner.parent.super_vectorize([side, side]));
    }
}
