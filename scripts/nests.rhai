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

/// Vectorizes the best loop around each innermost loop of `root`.
fn vectorize(root) {
    for innermost in root.find_ops(["affine.for", "scf.for"], |op| op.find_ops(["affine.for", "scf.for"]).len == 1) {
        if !innermost.is_live || innermost.len != 1 { continue; }
        let candidates = [];
        for candidate in handle([innermost, innermost.enclosing_loops.reversed]) {
            let gain = gain(candidate);
            if gain > 0 && candidate.may_reorder { candidates.push([gain, candidate]); }
        }
        candidates.sort(|left, right| right[0] - left[0]);
        for pair in candidates {
            let candidate = pair[1];
            let vectors = if candidate == innermost { 1 } else { 2 };
            if attempt(|| vectorize_rows(candidate, vectors, 4)) { break; }
        }
    }
}
