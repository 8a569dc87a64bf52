//! Loops over pixels and samples, whose subscripts are reversed, strided, repeated or clamped.

import "shape" as shape;
import "streams" as streams;

fn loops_in(root) {
    root.find_ops(["affine.for", "scf.for"])
}

fn accesses(root) {
    root.find_ops(["affine.load", "affine.store", "memref.load", "memref.store"]).to_array()
}

/// Whether each access in `root` stays put or goes to the next element, in each trip of `around`.
fn is_contiguous(root, around) {
    accesses(root).all(|access| [0, 1].contains(access.stride_along(around)))
}

/// Writes out the loops so short that they stand for channels or a window. That leaves the loop
/// over pixels innermost.
fn unroll_channels(function) {
    let changed = false;
    for tiny in loops_in(function).filter(|op| (op.extents[0] ?? 33) <= 32).reversed.to_array() {
        let trips = tiny.extents[0];
        let outer = tiny.parent;
        let is_short = if loops_in(tiny).len > 1 {
            trips <= 4 && picks_channel(tiny)
        } else {
            outer.is_loop && (trips <= 7 || tiny.results.len() == 1 && is_filter(tiny, outer))
        };
        if is_short && trips * tiny.find_ops("*").len <= 1200 && tiny.find_ops("affine.if").is_empty() { changed |= attempt(|| tiny.unroll()); }
    }
    if changed { function.canonicalize(); function.cse(); }
}

/// Whether `taps` moves a window, along the same elements as the long loop `outer`.
fn is_filter(taps, outer) {
    let slides = accesses(taps).some(|access| access.stride_along(taps) == 1 && access.stride_along(outer) == 1);
    slides && is_contiguous(taps, outer) && (outer.extents[0] ?? 64) >= 64
}

/// Whether the counter of `outer` is the last subscript of an access with several.
fn picks_channel(outer) {
    let counter = outer.arguments[0];
    let users = counter.users.to_array();
    users.some(|user| user.name.ends_with(".load") && user.operands.len() > 2 && user.operands[-1] == counter)
}

/// Vectorizes `inner`, unless that takes a scatter, or a gather from anything but a small table.
fn without_gathers(inner) {
    let buffers = accesses(inner).map(|access| access.operands.find(|it| it.type.is_memref));
    for access in inner.super_vectorize([streams::in_phase(inner, 0, shape::lanes_of(buffers))]).find_ops(["vector.gather", "vector.scatter"]) {
        let sizes = access.operands[0].type.shape;
        if access.name == "vector.scatter" || sizes.len() > 1 || (sizes[0] ?? 257) > 256 { throw "it would gather or scatter"; }
    }
}

/// Vectorizes the innermost loops of `function` that are still scalar, where loads and shuffles do.
fn vectorize(function) {
    for inner in loops_in(function).filter(|op| loops_in(op).len == 1 && op.find_ops(["vector.*", "linalg.*"]).is_empty()) {
        if !is_contiguous(inner, inner) && (inner.extents[0] ?? 8) >= 8 && inner.may_reorder { attempt(|| without_gathers(inner)); }
    }
}
