//! Reductions along the contiguous loop, and the ops around them that work row by row.

import "shape" as shape;
import "streams" as streams;

/// Reduces `rows` rows at a time, each into `vectors` registers that are collapsed together.
fn reduce(op, rows, vectors) {
    let along = shape::loops(op, "reduction")[-1];
    let parallel = shape::loops(op, "parallel");
    let row = if !parallel.is_empty() { parallel[-1] };
    op.masked_vectorize(shape::sizes(op, 1, [[row, rows], [along, vectors * shape::lanes(op)]]));
}

/// Computes `last` and all that it needs `rows` rows at a time, so that a row is read from memory
/// once and its temporaries stay in the cache.
fn by_rows(last, rows, vectors, final_rows) {
    let block = last.tile([rows], #{fuse: true});
    for op in handle([block.fused, block.op]) {
        if !op.is_structured { continue; }
        if !op.is_parallel {
            reduce(op, rows, vectors);
        } else if op.iterators.len() == 1 {
            op.masked_vectorize([rows]);
        } else {
            streams::rows(op, if op == block.op { final_rows } else { rows }, vectors);
        }
    }
}
