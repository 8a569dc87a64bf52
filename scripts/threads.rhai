//! Runs the outer tiles of an op on all cores. Work too small to repay a thread stays on one.

import "products" as products;
import "shape" as shape;
import "streams" as streams;

/// Cuts loop `dim` into `count` equal shares on threads, each with its part of the producers.
fn share(op, dim, count) {
    op.tile_parallel(shape::sizes(op, 0, [[dim, count]]), #{counts: true, fuse: true}).op
}

/// A product or convolution. Each core takes a band of the output's rows, or of its columns if
/// there is only one row.
fn product(op) {
    let roles = products::roles_of(op);
    products::schedule(share(op, roles.row ?? roles.column, target.cores));
}

/// An op with no reduction. Each core takes one stretch of the output.
fn stream(op) {
    if op.iterators.len() > 1 { attempt(|| op.flatten()); }
    streams::schedule(share(op, shape::output_map(op).dims[0], target.cores));
}
