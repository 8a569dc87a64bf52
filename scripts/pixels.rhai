//! Loops over pixels and samples, whose subscripts are reversed, strided, repeated or clamped.

import "accesses" as accesses;
import "streams" as streams;

fn loops_in(root) {
    root.find_ops(["affine.for", "scf.for"])
}

/// Whether each access in `root` stays put or goes to the next element, in each trip of `around`.
fn is_contiguous(root, around) {
    accesses::all(root).all(|access| [0, 1].contains(access.stride_along(around)))
}

/// Whether `tiny` gathers the outcomes of tests into the bits of one byte.
fn packs_bits(tiny) {
    tiny.results.len() == 1 && tiny.results[0].type.bits == 8 && !tiny.find_ops("arith.cmp*").is_empty()
}

/// Whether `tiny` stands for channels or a window.
fn is_short(tiny) {
    let trips = tiny.extents[0];
    let outer = tiny.parent;
    if trips * tiny.find_ops("*").len > 1200 || !tiny.find_ops("affine.if").is_empty() { return false; }
    if loops_in(tiny).len > 1 { return trips <= 4 && picks_channel(tiny); }
    outer.is_loop && (trips <= 7 || trips == 8 && packs_bits(tiny) || tiny.results.len() == 1 && (is_filter(tiny, outer) || trips < 16 && outer.may_reorder && !tiny.may_reorder))
}

/// Writes out the short loops of `function` that pass `test`.
fn unroll_channels_where(function, test) {
    let changed = false;
    for tiny in loops_in(function).filter(|op| (op.extents[0] ?? 33) <= 32).reversed.to_array() {
        if test.call(tiny) && is_short(tiny) { changed |= attempt(|| tiny.unroll()); }
    }
    if changed { function.canonicalize(); function.cse(); }
}

/// Whether the nest around `inner` is best scheduled as an elementwise op: it packs short rows, or its
/// subscripts divide or are looked up.
fn is_stream(inner) {
    if !inner.parent.is_loop || loops_in(inner).len > 1 || inner.statements.len != 1 || !inner.results.is_empty() { return false; }
    let is_packed = (inner.extents[0] ?? 16) < 16 && !picks_channel_table(inner);
    is_packed || !inner.divisors[0].is_empty() || inner.body.len <= 6 && (inner.extents[0] ?? 513) <= 512 && is_contiguous(inner, inner) && moves_rows(inner)
}

/// Whether `inner` picks the row of a table in which data then picks the element.
fn picks_channel_table(inner) {
    accesses::all(inner).some(|access| access.varies_with(inner) && access.stride_along(inner) == () && access.name == "memref.load" && !inner.find_ops("arith.index_cast*").is_empty())
}

/// Whether `inner` only copies.
fn moves_rows(inner) {
    inner.statements.operands[0].definition?.name?.ends_with(".load") == true
}

/// Leaves the loop over pixels innermost, or makes an elementwise op of its nest.
fn unroll_channels(function) {
    unroll_channels_where(function, |tiny| !tiny.results.is_empty());
    for inner in loops_in(function).filter(|op| is_stream(op)).to_array() {
        let outer = inner;
        while outer.parent.is_loop && loops_in(outer.parent).len == loops_in(outer).len + 1 && outer.parent.statements.len == 1 { outer = outer.parent; }
        if outer != inner { attempt(|| if !outer.to_linalg().is_parallel { throw "it sums"; }); }
    }
    unroll_channels_where(function, |tiny| true);
}

/// Whether `taps` moves a window, along the same elements as the long loop `outer`.
fn is_filter(taps, outer) {
    let slides = accesses::all(taps).some(|access| access.stride_along(taps) == 1 && access.stride_along(outer) == 1);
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
    // A load behind a store with gaps would wait for it to retire.
    inner.scalar_replace();
    let vectorized = inner.super_vectorize([streams::in_phase(inner, 0, accesses::lanes(inner))]);
    if !accesses::scatters(vectorized).is_empty() { throw "it would scatter"; }
    for gather in vectorized.find_ops("vector.gather") {
        let sizes = gather.operands[0].type.shape;
        if sizes.len() > 1 || (sizes[0] ?? 257) > 256 { throw "it would gather"; }
    }
}

/// Vectorizes the innermost loops of `function` that are still scalar, where loads and shuffles do.
fn vectorize(function) {
    for inner in loops_in(function).filter(|op| loops_in(op).len == 1 && op.find_ops(["vector.*", "linalg.*"]).is_empty()) {
        if !is_contiguous(inner, inner) && (inner.extents[0] ?? 8) >= 8 && inner.may_reorder { attempt(|| without_gathers(inner)); }
    }
}
