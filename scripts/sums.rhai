//! Reductions along the contiguous loop, and the ops around them that work row by row.

import "shape" as shape;
import "streams" as streams;

/// The reduction loop along which the largest input is contiguous, or `()`.
fn summed_row(op) {
    let widest = ();
    for map in op.indexing_maps {
        if map.len > (widest?.len ?? 0) { widest = map; }
    }
    let along = if widest != () { shape::contiguous_loop(widest) };
    if along != () && op.iterators[along] == "reduction" { along }
}

/// Reduces `rows` rows at a time, each into `vectors` registers that are collapsed together. A sum
/// that must keep its order gets one lane for each row instead.
fn reduce(op, rows, vectors) {
    let parallel = shape::loops(op, "parallel");
    let row = if !parallel.is_empty() { parallel[-1] };
    let lanes = if op.may_reorder { vectors * shape::lanes(op) } else { 1 };
    op.masked_vectorize(shape::sizes(op, 1, [[row, if op.may_reorder { rows } else { 8 }], [summed_row(op), lanes]]));
}

/// Computes `last` and all that it needs in bands of `band` rows, so that a row is read from memory
/// once and its temporaries stay in the cache. Reductions take `summing` at a time, and other ops
/// `others`: both are `[rows, registers]`.
fn in_bands(last, band, summing, others) {
    let along = summed_row(last) ?? shape::contiguous_loop(shape::output_map(last));
    let across = shape::loops(last, "parallel").filter(|dim| dim != along);
    let chosen = across.map(|dim| [dim, 1]);
    if !chosen.is_empty() { chosen[-1][1] = band; }
    let block = last.tile(shape::sizes(last, 0, chosen), #{fuse: true});
    for op in handle([block.fused, block.op]) {
        if !op.is_structured { continue; }
        if !op.is_parallel {
            reduce(op, summing[0], summing[1]);
        } else if op.iterators.len() == across.len() {
            let rows = summing[0];
            op.masked_vectorize(op.max_extents.map(|size| min(size ?? 1, rows)));
        } else {
            streams::rows(op, others[0], others[1]);
        }
    }
}

/// The same with one tile for each band: `rows` rows, and `vectors` registers of each.
fn by_rows(last, rows, vectors) {
    in_bands(last, rows, [rows, vectors], [rows, vectors]);
}

/// A reduction by itself. Short rows go in blocks, which share the cost of collapsing. Longer ones
/// go singly, since the second-level cache serves one stream fastest. Memory serves several best.
fn alone(op, block) {
    let lanes = shape::lanes(op);
    let cached = target.l1 / 32;
    for pair in shape::by_length(op, summed_row(op), shape::short_rows(op) + [8 * lanes, cached], true) {
        let top = pair[1];
        if top == cached {
            by_rows(pair[0], 1, 2);
        } else if top == () || top > 4 * lanes {
            by_rows(pair[0], block, 1);
        } else {
            by_rows(pair[0], block / 2, top / lanes);
        }
    }
}

/// An op that follows reductions, as in a softmax. A band of rows must fit the first cache.
fn pipeline(last, block) {
    let along = shape::contiguous_loop(shape::output_map(last));
    let lanes = shape::lanes(last);
    // Not a power of two, so that the rows of a temporary fall in different cache sets.
    let cached = target.l1 / (6 * block) - lanes;
    // Each step waits for the reductions before it. Over many short rows, those waits overlap.
    let tall = 8 * block;
    let rank = last.iterators.len();
    let is_staged = last.inputs.some(|input| input.type.rank == rank && input.definition?.is_structured == true);
    let short = if is_staged { [4 * lanes] } else { shape::short_rows(last) };
    for pair in shape::by_length(last, along, short + [cached], true) {
        let copy = pair[0];
        let top = pair[1];
        if top == () {
            by_rows(copy, 1, 2);
        } else if top == cached && is_staged {
            in_bands(copy, block, [block / 2, 1], [1, 2]);
        } else if top == cached {
            by_rows(copy, block, 1);
        } else if is_staged {
            in_bands(copy, tall, [block / 2, 1], [1, 1]);
        } else {
            in_bands(copy, tall, [block / 2, top / lanes], [block / 2, top / lanes]);
        }
    }
}
