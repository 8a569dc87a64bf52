//! Ops with no reduction: elementwise ops, broadcasts, look-ups, stencils and transposes.

import "shape" as shape;

/// Vectorizes along the output's rows, `rows` of them and `vectors` registers of each at a time.
fn rows(op, rows, vectors) {
    let dims = shape::output_map(op).dims;
    let chosen = [];
    if dims.len() > 0 { chosen.push([dims[-1], vectors * shape::lanes(op)]); }
    if dims.len() > 1 { chosen.push([dims[-2], rows]); }
    op.masked_vectorize(shape::sizes(op, 1, chosen));
}

/// Like `rows`, but short rows are taken whole, `short` of them at a time.
fn any_rows(op, short, rows, vectors) {
    let along = shape::output_map(op).dims[-1];
    for pair in shape::by_length(op, along, shape::short_rows(op), false) {
        let top = pair[1];
        if top == () { rows(pair[0], rows, vectors); } else { rows(pair[0], short, top / shape::lanes(pair[0])); }
    }
}

/// Treats all the elements as one row where the layout allows it, so that only one edge is left.
fn flat(op, vectors) {
    if op.iterators.len() <= 1 || attempt(|| op.flatten()) {
        rows(op, 1, vectors);
    } else {
        any_rows(op, 1, 1, if op.find_ops("math.*").is_empty() { 1 } else { vectors });
    }
}

/// The loop along which an input is contiguous although the output is not, or `()`.
fn crossing_loop(op) {
    let along = shape::contiguous_loop(shape::output_map(op));
    for map in op.indexing_maps {
        let own = shape::contiguous_loop(map);
        if along != () && own != () && own != along && map.uses(along) { return own; }
    }
}

/// Moves squares of `side` elements through registers, for an op with a crossing loop.
fn squares(op, side) {
    let along = shape::contiguous_loop(shape::output_map(op));
    op.masked_vectorize(shape::sizes(op, 1, [[crossing_loop(op), side], [along, side]]));
}

/// Small squares waste fewer lanes at the edges, and whole registers make better use of memory.
fn transpose(op, long) {
    let lanes = shape::side(shape::lanes(op));
    for pair in shape::by_length(op, crossing_loop(op), [long], false) {
        squares(pair[0], if pair[1] == () { lanes } else { min(lanes, 8) });
    }
}

/// Whether several inputs are windows on one tensor, so that neighbouring rows share their loads.
fn is_stencil(op) {
    let sources = [];
    for input in op.inputs {
        let window = input.definition;
        if window == () || !["tensor.extract_slice", "memref.subview"].contains(window.name) { continue; }
        if sources.contains(window.operands[0]) { return true; }
        sources.push(window.operands[0]);
    }
    false
}

/// Picks one of the above from the op's maps.
fn schedule(op) {
    if crossing_loop(op) != () {
        transpose(op, 512);
    } else if is_stencil(op) {
        any_rows(op, target.registers / 10, target.registers / 5, 1);
    } else {
        // A long chain of arithmetic, or a look-up, needs a second one beside it to fill the pipelines.
        let is_slow = !op.find_ops(["math.*", "tensor.extract", "memref.load"]).is_empty();
        flat(op, if is_slow { 2 } else { 1 });
    }
}
