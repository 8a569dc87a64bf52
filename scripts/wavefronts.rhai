//! Recurrences along rows: a band of rows runs in lanes, on transposed copies of its tiles.
//!
//! If each row also needs the one before, as in dynamic programming and Gauss-Seidel sweeps, the
//! band is skewed into a wavefront. The triangles at its two ends stay scalar.

import "accesses" as accesses;

/// Whether the dependences of `each`, which come in pairs of accesses, are few enough to list.
fn is_surveyable(each) {
    accesses::all(each).len() <= 48
}

/// The least skew under which all rows around `inner` can take their steps together; `()` if none.
fn least_skew(inner) {
    if !is_surveyable(inner.parent) { return; }
    let skew = 0;
    for found in inner.parent.dependences.filter(|found| found.loops.len() == 2 && found.directions[0] != "=" && found.from.varies_with(inner)) {
        let rows = found.distances[0];
        let steps = found.distances[1];
        if rows == () || steps == () { return; }
        skew = max(skew, (rows - steps) / rows);
    }
    skew
}

/// Runs the rows around `inner` in lanes, each `skew` steps behind the one before.
fn run(inner, skew) {
    let outer = inner.parent;
    let lanes = accesses::lanes(inner);
    let height = min(2, max(accesses::trips(outer) / lanes, 1)) * lanes;
    while height > lanes && 16 * skew * height > accesses::trips(inner) { height -= lanes; }
    if accesses::trips(outer) > height {
        if skew > 0 { outer.split(0, #{multiple: height}); }
        outer.tile([height]);
    }
    if !inner.results.is_empty() && accesses::loops(outer).len() > 2 { inner.expand(); }
    accesses::isolate(inner, outer);
    inner.to_selects();
    if skew > 0 {
        inner.skew(outer, skew);
        outer.split_inner();
        accesses::isolate(inner, outer);
    }
    // The transposed copies of a tile this wide stay in L1.
    let width = 128;
    if accesses::trips(inner) > 2 * width { attempt(|| { inner.tile([width]); outer.interchange([1, 0]); }); }
    for access in accesses::all(inner) {
        if accesses::stride(access, outer) == () && [1, -1].contains(accesses::stride(access, inner)) { accesses::pack(access, outer, outer); }
    }
    inner.scalar_replace();
    outer.remark(#{kind: if skew > 0 { "wavefront" } else { "transposed rows" }, rows: height});
    accesses::vectorize_in_order(outer, height);
}

/// Schedules `inner` as a wavefront, if it is one. Says whether it did.
fn wavefront(inner) {
    let lanes = accesses::lanes(inner);
    if accesses::trips(inner.parent) < 2 * lanes || accesses::trips(inner) < 8 * lanes { return false; }
    attempt(|| {
        // Loops that hand on values cannot be set apart.
        let outer = inner.parent;
        if !outer.results.is_empty() { outer.expand(outer); }
        if !inner.results.is_empty() { inner.expand(); }
        attempt(|| inner.separate());
        attempt(|| accesses::isolate(inner, inner.parent));
        let skew = least_skew(inner) ?? throw "the rows wait for each other too long";
        // A load that straddles two stores must wait until they retire, so it gets one more step.
        run(inner, skew + 1);
    })
}
