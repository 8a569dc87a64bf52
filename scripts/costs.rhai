//! Estimates of the cycles that one trip of an innermost loop takes, with and without vectors.
//!
//! They only have to rank the loops of one nest, so they count ops and leave out the caches.

import "accesses" as accesses;
import "shape" as shape;

/// The cycles of the arithmetic in `inner`, where a function such as `exp` takes `long`.
fn arithmetic(inner, long) {
    let slow = inner.find_ops(["arith.div*", "arith.rem*", "math.sqrt", "math.rsqrt"]).len;
    let calls = inner.find_ops(["math.exp*", "math.log*", "math.sin*", "math.cos*", "math.tan*", "math.erf*", "math.pow*"]).len;
    let all = inner.find_ops(["arith.*", "math.*"]).len - inner.find_ops("arith.constant").len;
    all / 3.0 + 5 * slow + long * calls
}

fn scalar(inner) {
    arithmetic(inner, 20) + accesses::all(inner).len() / 2.0
}

/// What the estimates need to know of `inner`, asked once: the loops of its `nest` with their most
/// `trips` and their `means`, and its `places`, each with a stride for each loop.
fn survey(inner) {
    let nest = accesses::nest(inner);
    let trips = nest.map(|each| accesses::trips(each));
    let means = nest.zip(trips, |each, most| max(most / if accesses::is_triangular(each) { 2 } else { 1 }, 1));
    let places = accesses::all(inner).map(|access| #{
        op: access, is_store: accesses::is_store(access), buffer: accesses::buffer(access),
        strides: nest.map(|each| accesses::stride(access, each)),
    });
    #{
        nest: nest, trips: trips, means: means, places: places,
        lanes: accesses::lanes(inner), arithmetic: arithmetic(inner, 12), sums: accesses::accumulates(inner, inner),
    }
}

/// Whether `place` runs along a long row in the innermost loop, and so across lanes along the loop
/// around that, if this is at `depth`.
fn crosses(facts, place, depth) {
    depth == facts.nest.len() - 2 && place.strides[depth] == () && [1, -1].contains(place.strides[-1]) && facts.trips[-1] >= 16
}

/// The depth of the outermost loop in whose trips `place` reads the same elements of an input again,
/// so that a packed copy of them pays; or `()`.
fn repeating(facts, place) {
    if place.is_store || place.strides[-1] == 0 || !facts.sums && place.strides[-1] != () { return; }
    for (stride, depth) in place.strides {
        if stride != 0 || facts.trips[depth] < 4 { continue; }
        if !facts.nest[depth].statements.to_array().some(|store| accesses::buffer(store) == place.buffer) { return depth; }
    }
}

/// The cycles of `place` for one vector along the loop at `depth`.
fn of_place(facts, place, depth) {
    switch place.strides[depth] {
        0 => return 0.5,
        1 => return if place.is_store { 1.0 } else { 0.7 },
        -1 => return 1.3,
        2 | -2 => return 2.0,
        3 | -3 => return 3.5,
        4 | -4 => return 5.0,
    }
    let again = if depth < facts.nest.len() - 1 { repeating(facts, place) };
    if again != () { return 0.8 + 16.0 / facts.trips[again]; }
    if crosses(facts, place, depth) { 4.0 } else if place.is_store { 3.0 * facts.lanes } else { 1.5 * facts.lanes }
}

/// Whether a store with gaps between its lanes would be followed by loads that overlap it. Those
/// must wait until it retires.
fn stalls(facts, depth) {
    let places = facts.places;
    let is_short = facts.trips[depth] < facts.lanes;
    facts.places.some(|store| {
        let step = store.strides[depth];
        let has_gaps = store.is_store && step != () && step != 0 && (step.abs() > 1 || is_short);
        has_gaps && store.strides[-1] != 0 && places.some(|load| !load.is_store && load.buffer == store.buffer)
    })
}

/// With lanes along the loop at `depth`.
fn in_lanes(facts, depth) {
    let cycles = facts.arithmetic;
    for place in facts.places {
        let stays = depth < facts.nest.len() - 1 && place.strides[-1] == 0;
        cycles += of_place(facts, place, depth) / if stays { facts.means[-1] } else { 1 };
    }
    let vectors = shape::tiles(facts.means[depth], facts.lanes);
    // With few vectors side by side, each step of a sum waits for the one before.
    if facts.sums && depth < facts.nest.len() - 1 { cycles = max(cycles, 4.0 / vectors); }
    if stalls(facts, depth) { cycles += 30.0 / min(vectors, 4); }
    // A sum along the lanes ends in a chain of shuffles.
    let ending = if accesses::accumulates(facts.nest[depth], facts.nest[-1]) { 7.0 } else { 0.0 };
    (cycles * vectors + ending) / facts.means[depth]
}

/// The loops of the nest that are worth running in lanes, the best first. None of them would reorder
/// a float sum that must keep its order.
fn candidates(facts) {
    let scored = [];
    let inner = facts.nest[-1];
    let limit = 0.7 * scalar(inner);
    for (each, depth) in facts.nest {
        if facts.trips[depth] < 3 { continue; }
        let cycles = in_lanes(facts, depth);
        if cycles < limit && (!accesses::accumulates(each, inner) || accesses::is_scalar(each) && each.may_reorder) {
            scored.push([cycles * (1 - depth / 100.0), each]);
        }
    }
    scored.sort(|left, right| (left[0] - right[0]).sign());
    scored.map(|pair| pair[1])
}
