//! Ops with no reduction: elementwise ops, broadcasts, look-ups, stencils and transposes.

import "shape" as shape;

/// Vectorizes along the output's rows, `rows` of them and `vectors` registers of each at a time.
fn rows(op, rows, vectors) {
    let dims = shape::output_map(op).dims;
    let outer = if dims.len() > 1 { dims[-2] };
    op.masked_vectorize(shape::sizes(op, 1, [[outer, rows], [dims[-1], vectors * shape::lanes(op)]]));
}

/// Treats all the elements as one row where the layout allows it, so that only one edge is left.
fn flat(op, vectors) {
    if op.iterators.len() > 1 { attempt(|| op.flatten()); }
    rows(op, 1, vectors);
}

/// Moves squares of one register a side, where some input runs across the output's rows.
fn squares(op, across, block) {
    let lanes = shape::lanes(op);
    let along = shape::output_map(op).dims[-1];
    let blocks = op.tile(shape::sizes(op, 1, [[across, block[0] * lanes], [along, block[1] * lanes]]));
    blocks.op.masked_vectorize(shape::sizes(op, 1, [[across, lanes], [along, lanes]]));
}
