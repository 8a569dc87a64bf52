//! Nests that sweep over the same arrays again and again: fusion, time tiles and wavefronts.

import "accesses" as accesses;

/// The loops directly in `op`, as an array.
fn children(op) {
    op.body.filter(|each| accesses::is_simple(each)).to_array()
}

/// The bytes of the arrays that `root` goes through.
fn working_set(root) {
    let seen = [];
    let bytes = 0.0;
    for access in accesses::all(root) {
        if seen.contains(accesses::buffer(access)) { continue; }
        seen.push(accesses::buffer(access));
        bytes += accesses::footprint(access, access.enclosing_loops.to_array().filter(|each| root.encloses(each)));
    }
    bytes
}

/// Does `attempt(|| then.call())` with `inner` skewed by the least factor that lets it hold.
fn with_skew(inner, outer, factors, then) {
    factors.some(|factor| attempt(|| { inner.skew(outer, factor); then.call(); }))
}

/// Whether each trip of `each` writes the same elements.
fn is_time(each) {
    !each.statements.to_array().some(|store| store.varies_with(each)) && each.results.is_empty()
}

/// Runs many steps of sweeps over one dim on each stretch of it, while that is in L1.
fn tile_lines(time, sweeps, bytes) {
    if !sweeps.all(|each| each.may_reorder) { throw "the sweeps are recurrences"; }
    let width = (target.l1 / 2 / (bytes / accesses::trips(sweeps[0]))).to_int() / 64 * 64;
    let fused = sweeps.extract(1).reduce(|sum, each| sum.fuse_sibling(each), sweeps[0]);
    if accesses::trips(time) > 64 { time.tile([64]); }
    if !with_skew(fused, time, [0, 1, 2, 3, 4, 6, 8], || time.tile([0, max(width, 64)])) { throw "no skew lets the steps overlap"; }
    time.remark(#{kind: "time tiles", width: width});
    if sweeps.len() > 1 { fused.fission(); }
    for each in children(time) { attempt(|| each.separate()); }
}

/// Fuses the sweeps of one time step row by row, and runs a few steps on each row while it is in L2.
fn tile_time(time) {
    let sweeps = children(time);
    let depth = sweeps.reduce(|most, each| max(most, accesses::loops(each).len()), 0);
    if depth == 0 || !is_time(time) || accesses::trips(time) < 2 { return false; }
    let bytes = working_set(time);
    if bytes / accesses::trips(sweeps[0]) < target.l1 / 256 && sweeps.all(|each| accesses::loops(each).len() == depth) {
        let is_stencil = accesses::all(time).all(|access| !access.varies_with(time));
        return is_stencil && bytes > 4 * target.l1 && attempt(|| tile_lines(time, sweeps, bytes));
    }
    if depth == 1 || bytes < 2 * target.l2 { return false; }
    attempt(|| {
        let rows = sweeps.map(|each| if accesses::loops(each).len() < depth { each.enclose(0) } else { each });
        let fused = rows.extract(1).reduce(|sum, each| sum.fuse_sibling(each), rows[0]);
        if !accesses::innermost(fused).all(|inner| inner.may_reorder) { throw "the rows are recurrences"; }
        let row = bytes / accesses::trips(fused);
        let steps = min((target.l2 * 0.6 / row / rows.len()).to_int() - 1, 16);
        time.remark(#{kind: "time tiles", steps: max(steps, 1)});
        if steps < 2 { return; }
        if steps < accesses::trips(time) { time.tile([steps]); }
        if !with_skew(fused, time, [1, 2, 3, 4, 6, 8], || time.interchange([1, 0])) { throw "no skew lets the steps overlap"; }
    })
}

/// The arrays that `outer` walks through row by row, if they outgrow L1.
fn streamed(outer) {
    let found = [];
    for inner in children(outer) {
        for access in accesses::all(inner) {
            let is_row = accesses::stride(access, inner) == 1 && access.varies_with(outer);
            if is_row && accesses::footprint(access, [outer, inner]) > target.l2 / 2 { found.push(accesses::buffer(access)); }
        }
    }
    found
}

/// Fuses neighbouring nests in `parent` that go through the same rows, so that those are read once.
fn fuse_rows(parent) {
    let last = ();
    for outer in children(parent) {
        let own = if accesses::is_scalar(outer) { streamed(outer) } else { [] };
        if own.is_empty() { continue; }
        let shares = last != () && accesses::loops(last).len() < 5 && streamed(last).some(|buffer| own.contains(buffer));
        if shares && attempt(|| last.fuse_sibling(outer, 0)) {
            last.remark(#{kind: "fused rows"});
        } else {
            last = outer;
        }
    }
}

/// Runs a few rows of a recurrence side by side, each a little behind the one before.
fn wavefront(inner, rows) {
    let outer = inner.parent;
    with_skew(inner, outer, [2, 3], || outer.unroll_and_jam(rows))
}
