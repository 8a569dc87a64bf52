//! Runs the outer tiles of an op on all cores. Work too small to repay a thread stays on one.

import "products" as products;
import "shape" as shape;
import "streams" as streams;

/// Cuts loop `dim` into `count` equal shares on threads, each with its part of the producers.
fn share(op, dim, count) {
    op.tile_parallel(shape::sizes(op, 0, [[dim, count]]), #{counts: true, fuse: true}).op
}

/// With `--threads`, cuts one loop of `op` into a share for each thread, and returns `.loops`, which
/// is empty if it did not. `units` has `[dim, size]` pairs, the preferred first: a share is made of
/// whole units. The loop whose shares are the most even wins.
fn spread(op, units) {
    spread_with(op, units, false)
}

/// Likewise; with `producers`, each share computes its part of those.
fn spread_with(op, units, producers) {
    let best = ();
    for unit in units {
        if unit[0] == () || target.threads == 1 { continue; }
        let extent = op.extents[unit[0]];
        let size = if extent != () { shape::tiles(shape::tiles(extent, unit[1]), target.threads) * unit[1] };
        let busiest = if extent == () { 1.1 } else { 1.0 * size * target.threads / extent };
        if busiest < 0.9 * target.threads && (best == () || busiest < 0.96 * best.busiest) {
            best = #{dim: unit[0], size: size, busiest: busiest};
        }
    }
    if best == () { return #{loops: []}; }
    op.tile_parallel(shape::sizes(op, 0, [[best.dim, best.size ?? target.threads]]), #{counts: best.size == (), fuse: producers})
}

/// Spreads an op for which there is a `plan`. A contraction gives each thread its own panels if the
/// wide input is the larger, and else its own rows.
fn share_out(op, plan) {
    let dims = shape::output_map(op).dims;
    if dims.is_empty() || dims.contains(()) { return; }
    if op.is_parallel || !products::suits(op) {
        let outer = if dims.len() > 1 && op.is_parallel { dims.extract(0, dims.len() - 1) } else { dims };
        let last = outer[-1];
        return spread_with(op, outer.map(|dim| [dim, if dim == last { shape::lanes(op) } else { 1 }]), true);
    }
    let roles = products::roles_of(op);
    let rows = dims.filter(|dim| dim != roles.column).map(|dim| [dim, if dim == roles.row { plan.rows ?? 1 } else { 1 }]);
    let panels = [[roles.column, (plan.vectors ?? 4) * shape::lanes(op)]];
    let is_wide = plan.rows_first != true && plan.columns != ();
    products::with_neighbours(|| spread(op, if is_wide { panels + rows } else { rows + panels }), op);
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
