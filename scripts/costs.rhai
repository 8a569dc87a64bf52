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

/// The cycles of `access` for one vector along `each`.
fn of_access(access, each, inner, lanes) {
    let is_store = accesses::is_store(access);
    let step = accesses::stride(access, each);
    if step == () && each != inner && accesses::accumulates(inner, inner) {
        let repeating = accesses::repeating_loop(access, inner);
        if repeating != () { return 0.7 + 4.0 / accesses::trips(repeating); }
    }
    switch step {
        0 => 0.5,
        1 => if is_store { 1.0 } else { 0.7 },
        -1 => 1.3,
        2 | -2 => 2.0,
        3 | 4 | -3 | -4 => 3.5,
        _ => if accesses::crosses(access, each, inner) { 4.0 } else if is_store { 3.0 * lanes } else { 1.5 * lanes },
    }
}

/// Whether a store with gaps between its lanes would be followed by loads that overlap it. Those
/// must wait until it retires.
fn stalls(each, inner, lanes) {
    inner.statements.to_array().some(|store| {
        let step = accesses::stride(store, each);
        let has_gaps = step != () && (step.abs() > 1 || step != 0 && accesses::trips(each) < lanes);
        has_gaps && store.varies_with(inner) && accesses::loads(inner).some(|load| accesses::buffer(load) == accesses::buffer(store))
    })
}

/// With lanes along `each`, which is `inner` or a loop around it.
fn in_lanes(each, inner) {
    let lanes = accesses::lanes(inner);
    let cycles = arithmetic(inner, 12);
    for access in accesses::all(inner) {
        let stays = each != inner && !access.varies_with(inner);
        cycles += of_access(access, each, inner, lanes) / if stays { accesses::mean_trips(inner) } else { 1 };
    }
    let trips = accesses::mean_trips(each);
    if stalls(each, inner, lanes) { cycles += 30; }
    // A sum along the lanes ends in a chain of shuffles.
    let ending = if accesses::accumulates(each, inner) { 12.0 } else { 0.0 };
    (cycles * shape::tiles(trips, lanes) + ending) / trips
}

/// The loops of the nest around `inner` that are worth running in lanes, the best first. None of
/// them would reorder a float sum that must keep its order.
fn candidates(inner) {
    let scored = [];
    let limit = 0.7 * scalar(inner);
    for (each, depth) in accesses::nest(inner) {
        if accesses::trips(each) < 3 { continue; }
        let cycles = in_lanes(each, inner);
        if cycles < limit && (!accesses::accumulates(each, inner) || each.may_reorder) {
            scored.push([cycles * (1 - depth / 100.0), each]);
        }
    }
    scored.sort(|left, right| (left[0] - right[0]).sign());
    scored.map(|pair| pair[1])
}
