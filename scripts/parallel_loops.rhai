//! With `--threads`, gives each thread a share of a loop nest, before the nest is scheduled.

import "accesses" as accesses;
import "shape" as shape;
import "sweeps" as sweeps;

/// About how many times the statements in `root` run in one run of it.
fn work(root) {
    accesses::innermost(root).reduce(|sum, inner| {
        let around = inner.enclosing_loops.to_array().filter(|each| root.encloses(each)) + [inner];
        sum + around.reduce(|product, each| product * accesses::trips(each), 1.0)
    }, 0.0)
}

/// Cuts `each` into shares, moves the loop over those out to around `top`, and runs it on threads.
fn share(each, top) {
    let unit = if accesses::trips(each) >= 96 * target.threads { 16 } else { 1 };
    // Shares of a triangle differ in their work, so idle threads need some to take over.
    let is_uneven = accesses::loops(each).some(|inner| inner.varies_with(each));
    let count = target.threads * if is_uneven { 4 } else { 1 };
    let size = if each.max_extents[0] == () { 96 } else { shape::tiles(accesses::trips(each), count * unit) * unit };
    let shares = each.tile([size]).loops[0];
    while top != each && top.encloses(shares) { accesses::swap(shares.parent, each); }
    if !shares.may_reorder { attempt(|| shares.expand_arrays()); }
    if !shares.may_reorder { throw "the shares depend on each other"; }
    shares.parallelize().remark(#{kind: "threads", trips: size});
}

/// Shares out the outermost loop that allows it. In a loop over time steps, each sweep is shared.
fn spread(top) {
    if work(top) < 500000 { return; }
    for each in [top] + sweeps::children(top) {
        if accesses::trips(each) >= target.threads && attempt(|| share(each, top)) { return; }
    }
    if sweeps::is_time(top) {
        for sweep in sweeps::children(top) { spread(sweep); }
    }
}
