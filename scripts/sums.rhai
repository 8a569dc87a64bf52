//! Reductions along the contiguous loop, and the ops around them that work row by row.

import "shape" as shape;
import "streams" as streams;

/// The reduction loop along which the largest input is contiguous, or `()`. A sum that must keep
/// its order can only be cut along its innermost loop.
fn summed_row(op) {
    let widest = ();
    for map in op.indexing_maps {
        if map.len > (widest?.len ?? 0) { widest = map; }
    }
    let along = if widest != () { shape::contiguous_loop(widest) };
    let summed = shape::loops(op, "reduction");
    if summed.contains(along) && (along == summed[-1] || op.may_reorder) { along }
}

/// The long parallel loop along which all operands are contiguous or the same, or `()`.
fn row_across(op) {
    let row = shape::output_map(op).dims.get(-1);
    if row == () || op.iterators[row] != "parallel" || !shape::may_exceed(op, row, 7) || !op.indexing_maps.all(|map| shape::suits(map, row)) { return; }
    let is_looked_up = op.lookups.some(|lookup| lookup.get(-1)?.contains(row) == true) && shape::may_exceed(op, row, 63);
    if shape::looks_along(op, row) && (summed_row(op) == () || is_looked_up) { row }
}

/// Gives the fields of a byte, as in `w[k / 2] >> k % 2 * 4`, a loop of their own.
fn split_fields(op) {
    let along = op.iterators.len() - 1;
    let fields = op.divisors[along].get(0) ?? 0;
    let is_unpacked = [2, 4, 8].contains(fields) && !op.find_ops(["arith.shrui", "arith.shrsi"]).is_empty();
    if is_unpacked && summed_row(op) == along && op.may_reorder { attempt(|| op.split_loop(along, fields)); }
}

/// The `[dim, size]` pairs for about `wanted` terms of a sum, from its row `along` outwards. Short loops
/// of a known length are taken whole.
fn block_of_terms(op, along, wanted) {
    let summed = if op.may_reorder && along == op.iterators.len() - 1 { shape::loops(op, "reduction") } else { [along] };
    let chosen = [];
    let size = 1;
    while !summed.is_empty() {
        let dim = summed.pop();
        let extent = if dim != () { op.extents[dim] };
        // The fields of a byte are taken together, so that each has a constant shift.
        let is_field = size > 1 && (extent ?? 5) <= 4 && !op.find_ops("linalg.index").is_empty() && size <= wanted;
        if extent == () || summed.is_empty() && size == 1 || !is_field && size * extent > max(wanted, if size < 16 { 64 } else { 0 }) {
            let count = if size < 16 && size > 1 { max(wanted / size, 16) } else { max(wanted / size, 1) };
            return chosen + [[dim, if dim != () { streams::in_phase(op, dim, count) }]];
        }
        chosen.push([dim, max(extent, 1)]);
        size *= max(extent, 1);
    }
    chosen
}

/// For a sum over pixels that keeps their channels apart: the loops over those two. Else `()`.
fn pixel_loops(op) {
    let dims = op.indexing_maps[0].dims;
    if dims.len() < 2 || dims.contains(()) || !op.may_reorder || op.inits.len() != 1 { return; }
    let is_channel = op.iterators[dims[-1]] == "parallel" && !shape::may_exceed(op, dims[-1], min(7, shape::lanes(op) / 2));
    let is_plain = op.indexing_maps.all(|map| map.uses(dims[-1])) && op.lookups.is_empty();
    if is_channel && is_plain && op.iterators[dims[-2]] == "reduction" && shape::may_exceed(op, dims[-2], 15) { dims.extract(-2) }
}

/// Keeps a total for each channel of a register's worth of pixels.
fn of_pixels(op) {
    let loops = pixel_loops(op);
    op.masked_vectorize(shape::sizes(op, 1, [[loops[0], max(shape::lanes(op), 8)], [loops[1], 7]]));
}

/// Whether each sum has so few terms that they would leave a register nearly empty.
fn is_short(op) {
    let along = summed_row(op);
    along != () && !shape::may_exceed(op, along, 4) && (!op.may_reorder || (shape::volume(op, shape::loops(op, "reduction")) ?? 32) < 32 || shape::loops(op, "reduction").len() == 1)
}

/// How many terms of a sum one step takes: a register of them, or what dot products need.
fn terms(op) {
    let narrow = op.inputs.filter(|input| input.type.element.is_integer && input.type.bits <= 16);
    if !target.has("avx2") || narrow.len() < max(op.inputs.len(), 1) || op.inits[0].type.element.to_string() != "i32" { return shape::lanes(op); }
    let halves = narrow.some(|input| input.type.bits == 16) || op.find_ops("arith.extsi").to_array().some(|it| it.operands[0].type.bits == 16);
    if halves { 32 } else { 64 }
}

/// How many rows a sum that must keep its order takes at a time: one in each lane.
fn side_by_side(op) {
    shape::side(shape::lanes(op))
}

/// Transposes a block of each input that runs along the sum, so that each step is one load.
fn turn_inputs(op, row, along) {
    let side = side_by_side(op);
    op.tile(shape::sizes(op, 1, [[row, side], [along, 4 * side]]));
    for input in 0..op.inputs.len() {
        let map = op.indexing_maps[input];
        if shape::suits(map, row) || !map.is_projected_permutation { continue; }
        let copy = op.promote(input, #{order: shape::order_along(map, row)}).copies;
        streams::squares(copy, side);
    }
}

/// Reduces `rows` rows at a time, each into `vectors` registers that are collapsed together. A sum
/// of very few terms, or one that must keep its order, gets one lane for each row instead.
fn reduce(op, rows, vectors) {
    let parallel = shape::loops(op, "parallel");
    let row = if !parallel.is_empty() { parallel[-1] };
    let along = summed_row(op);
    let block = block_of_terms(op, along, vectors * terms(op));
    if is_short(op) {
        rows = shape::lanes(op);
        block = [[along, 4]];
    } else if !op.may_reorder {
        if row != () && along != () && shape::may_exceed(op, row, 3) { attempt(|| turn_inputs(op, row, along)); }
        rows = side_by_side(op);
        block = [];
    }
    op.masked_vectorize(shape::sizes(op, 1, [[row, rows]] + block));
}

/// Whether `op`, or a structured op up to `depth` steps before it, must keep the order of a sum.
fn keeps_order(op, depth) {
    if !op.is_parallel && !op.may_reorder { return true; }
    for producer in op.producers {
        if depth > 0 && producer.is_structured && keeps_order(producer, depth - 1) { return true; }
    }
    false
}

/// The loops of `last` that pick a row.
fn across_rows(last) {
    let along = summed_row(last) ?? shape::contiguous_loop(shape::output_map(last));
    shape::loops(last, "parallel").filter(|dim| dim != along)
}

/// Computes `last` and all that it needs in bands of `band` rows, so that a row is read from memory
/// once and its temporaries stay in the cache. Reductions take `summing` at a time, and other ops
/// `others`: both are `[rows, registers]`.
fn in_bands(last, band, summing, others) {
    let across = across_rows(last);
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

/// The same where a sum must keep its order. A few rows go singly, and more side by side.
fn in_order(last, block) {
    for pair in shape::by_length(last, across_rows(last).get(-1), [3], true) {
        in_bands(pair[0], if pair[1] == () { side_by_side(last) } else { 1 }, [block / 2, 1], [1, 2]);
    }
}

/// Whether `op` sums small groups of narrow products, as the blocks of a quantized row are.
fn is_grouped(op) {
    let terms = shape::volume(op, shape::loops(op, "reduction"));
    !op.is_parallel && op.may_reorder && op.inits[0].type.element.is_integer && terms != () && terms <= 256 && terms % 4 == 0
}

/// A sum along rows of such groups. A tile of `rows` rows and a register of groups stays in
/// registers from the bytes to the total.
fn of_groups(last, rows) {
    let sizes = shape::sizes(last, 1, [[across_rows(last).get(-1), rows], [summed_row(last), shape::lanes(last)]]);
    let block = last.tile(sizes, #{fuse: true});
    for op in handle([block.fused, block.op]) {
        if !op.is_structured { continue; }
        if op.may_reorder { op.masked_vectorize(op.max_extents.map(|size| size ?? 1)); } else { reduce(op, rows, 1); }
    }
}

/// Lanes along the parallel loop `row`. The totals stay in registers for a band of `rows` steps of the sum.
fn down_columns(op, row, rows) {
    let width = 4 * shape::lanes(op);
    let summed = shape::loops(op, "reduction");
    if summed.len() == 1 && summed[0] < row {
        op.tile(shape::sizes(op, 1, [[row, 0], [summed[0], rows]]));
        op.tile(shape::sizes(op, 1, [[row, width], [summed[0], 0]]));
    }
    op.masked_vectorize(shape::sizes(op, 1, [[row, width]]));
}

/// A reduction by itself. Short rows go in blocks, which share the cost of collapsing. Longer ones
/// go singly, since L2 serves one row at a time fastest. Where a block would outgrow L1, the rows
/// likely come from memory, which serves several best.
fn alone(op, block) {
    split_fields(op);
    let row = row_across(op);
    if row != () { return down_columns(op, row, block); }
    if is_short(op) { return by_rows(op, shape::lanes(op), 1); }
    if !op.may_reorder { return in_order(op, block); }
    if summed_row(op) != () && op.producers.to_array().some(|producer| producer.is_structured && is_grouped(producer)) { return of_groups(op, block / 2); }
    let lanes = terms(op);
    let height = shape::volume(op, across_rows(op)) ?? block;
    // Without rows to go side by side, the totals of one must be several.
    if height < 4 && summed_row(op) != () && shape::may_exceed(op, summed_row(op), 8 * lanes) { return by_rows(op, 1, 4); }
    let cached = shape::fitting(op, block, target.l1);
    for pair in shape::by_length(op, summed_row(op), [2, 3, 4, 8].map(|vectors| vectors * lanes) + [cached], true) {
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

/// An op that follows reductions, as in a softmax. A band of rows must fit in two thirds of L1.
fn pipeline(last, block) {
    if keeps_order(last, 4) { return in_order(last, block); }
    let along = shape::contiguous_loop(shape::output_map(last));
    let lanes = shape::lanes(last);
    // Not a power of two, so that the rows of a temporary fall in different cache sets.
    let cached = max(shape::fitting(last, block, 2 * target.l1 / 3) - lanes, 5 * lanes);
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
