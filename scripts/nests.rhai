//! The scheduler for nests of `affine` and `scf` loops over memrefs.
//!
//! It goes over the innermost loops several times. Each pass tries what their strides and reuse
//! suggest, and a verb that finds a dependence in the way refuses. What stays scalar goes to LLVM.

import "accesses" as accesses;
import "wavefronts" as wavefronts;
import "loop_products" as loop_products;
import "costs" as costs;
import "shape" as shape;
import "parallel_loops" as parallel_loops;
import "sweeps" as sweeps;

/// Turns a select between the two integers that it compares into their minimum or maximum, which can
/// be a reduction.
fn name_extrema(root) {
    if root.find_ops("arith.select").is_empty() { return; }
    root.cse();
    root.rewrite("arith.select", |op, b| {
        let test = op.operands[0].definition;
        if test?.name != "arith.cmpi" { return; }
        let predicate = test.attribute("predicate");
        let is_direct = test.operands == op.operands.extract(1);
        if predicate.len() < 3 || !is_direct && test.operands != [op.operands[2], op.operands[1]] { return; }
        b.create(`arith.${if (predicate[1] == 'l') == is_direct { "min" } else { "max" }}${predicate[0]}i`, test.operands)
    });
}

/// Computes the subscripts of `inner` in `index`, and takes out what data adds to them, such as a row's
/// number, if that shows an access to be contiguous.
fn expose_strides(inner) {
    let uneven = || accesses::all(inner).filter(|access| accesses::stride(access, inner) == ()).len();
    let before = if inner.find_ops("arith.index_cast*").is_empty() { 0 } else { uneven.call() };
    if before == 0 { return; }
    accesses::nest(inner)[0].widen_subscripts();
    if uneven.call() > 0 { inner.hoist_invariants(); }
    if uneven.call() == before { throw "no stride shows"; }
}

/// Puts short rows that lie end to end into vectors as they are.
fn vectorize_block(inner) {
    let outer = inner.parent;
    let is_dense = |access| accesses::stride(access, inner) == 0 && accesses::stride(access, outer) != ()
        || accesses::stride(access, inner) == 1 && (accesses::stride(access, outer) != () || accesses::buffer(access).type.shape.get(-1) == inner.extents[0]);
    let is_block = accesses::is_simple(outer) && (inner.extents[0] ?? 8) < 8 && accesses::trips(outer) >= 16 && outer.body.filter(|op| op.name != "arith.constant").len == 1
        && !accesses::accumulates(inner, inner) && accesses::all(inner).all(is_dense) && outer.may_reorder;
    if is_block { outer.super_vectorize([accesses::lanes(inner), inner.extents[0]]); }
}

/// Unrolls `inner` if it is too short for lanes, and then the loops around it that are too.
fn unroll_short(inner) {
    for each in accesses::nest(inner).extract(1).reduce(|all, each| [each] + all, []) {
        let trips = each.extents[0];
        if trips == () || trips > 4 || accesses::loops(each).len() > 1 || trips * each.find_ops("*").len > 250 { return; }
        let around = each.parent;
        attempt(|| { each.unroll(); if accesses::loops(around).len() == 1 { around.scalar_replace(); } });
    }
}

/// Frees the trips of a loop around `inner` from the arrays that they use as scratch space, if they
/// can then share loads or run side by side.
fn free_rows(inner) {
    let nest = accesses::nest(inner);
    for depth in range(nest.len() - 2, -1, -1) {
        let each = nest[depth];
        let stores = each.statements.to_array();
        if stores.all(|store| store.varies_with(each)) || !stores.some(|store| store.varies_with(each)) { continue; }
        let written = stores.map(|store| accesses::buffer(store));
        let shares = accesses::loads(inner).some(|load| !load.varies_with(each) && !written.contains(accesses::buffer(load)));
        let gains = nest.len() - depth > 2 && shares || !inner.may_reorder && !can_vectorize(inner);
        if gains && accesses::trips(each) >= 8 && attempt(|| {
            if accesses::trips(each) > 160 { each.tile([64]); }
            let scratch = stores.filter(|store| !store.varies_with(each)).map(|store| accesses::buffer(store).max_shape);
            if scratch.some(|sizes| sizes.len() > 1 && sizes.reduce(|all, size| all * (size ?? 2000), 1) > 4096) { throw "the copies would be large"; }
            if !each.expand_arrays().may_reorder { throw "the trips still depend on each other"; }
        }) { return; }
    }
}

/// Whether `each` can run in lanes as it stands.
fn can_vectorize(each) {
    let can = false;
    attempt(|| { each.super_vectorize([accesses::lanes(each)]); can = true; throw "only a trial"; });
    can
}

/// Whether lanes along `outer` would walk down the columns of an array that outgrows L2.
fn walks_columns(outer, inner) {
    let nest = accesses::span(inner, [outer]);
    let rows = nest.extract(1).reduce(|product, each| product * min(accesses::trips(each), 100), 1);
    rows >= 100 && accesses::all(inner).some(|access| {
        access.varies_with(outer) && accesses::stride(access, inner) == () && accesses::footprint(access, nest) > target.l2
    })
}

/// Moves the best loop for lanes innermost, unless it is better off around sums in registers.
fn choose_order(inner) {
    for each in costs::candidates(costs::survey(inner)) {
        if each == inner {
            if inner.may_reorder { return; }
            continue;
        }
        let has_state = accesses::accumulates(inner, inner) || !inner.is_parallel;
        let crosses = accesses::all(inner).some(|access| accesses::stride(access, each) == () && accesses::stride(access, inner) != () && access.varies_with(inner));
        if has_state && (crosses || !walks_columns(each, inner)) && can_vectorize(each) { return; }
        if crosses { continue; }
        let moved = attempt(|| {
            let carrying = accesses::span(inner, [each]).filter(|level| !level.results.is_empty());
            if !carrying.is_empty() && carrying[0] != each { carrying[0].expand(each); }
            accesses::sink(each, inner);
            if !each.may_reorder { throw "the loop would not run in lanes there either"; }
        });
        if moved || can_vectorize(each) { return; }
    }
}

/// How many trips of the loop around `inner` should share its loads, or hide the latency of its sums.
fn rows_to_jam(inner) {
    let outer = inner.parent;
    let moving = accesses::all(inner).filter(|access| access.varies_with(inner));
    let own = moving.filter(|access| access.varies_with(outer));
    if inner.body.len > 40 { return 1; }
    if own.len() == moving.len() && !accesses::accumulates(inner, inner) {
        let is_stencil = own.some(|access| moving.filter(|other| accesses::buffer(other) == accesses::buffer(access)).len() >= 5);
        return if is_stencil { 4 } else { 1 };
    }
    let is_light = own.len() <= 1 && inner.results.len() <= 1 && inner.body.len <= 8 && accesses::loops(outer).len() == 2;
    let rows = if is_light { 8 } else { 4 };
    while rows > 1 && rows > accesses::trips(outer) { rows /= 2; }
    rows
}

/// Runs several trips of the loop around `inner` side by side. Says whether it did.
fn jam(inner, rows) {
    let outer = inner.parent;
    let is_ragged = inner.varies_with(outer);
    attempt(|| {
        if is_ragged {
            if accesses::trips(outer) < 8 * rows { throw "the triangle is too small for tiles"; }
            accesses::cut_rectangle(inner, outer, outer, rows);
        }
        if sweeps::children(outer).some(|each| each.varies_with(outer)) { throw "the rows differ in length"; }
        let jammed = outer.unroll_and_jam(rows).main;
        for each in sweeps::children(jammed) { each.scalar_replace(); }
    })
}

/// Jams the loops around a sum over several loops that share its loads, up to 8 sums in all.
fn jam_sums(inner) {
    let moving = accesses::loads(inner).filter(|load| load.varies_with(inner));
    let sharing = accesses::nest(inner).filter(|each| !accesses::accumulates(each, inner) && moving.some(|load| !load.varies_with(each)));
    let room = if inner.body.len > 16 { 1 } else { 8 };
    while room > 1 && !sharing.is_empty() {
        let each = sharing.pop();
        let rows = min(accesses::trips(each), if sharing.is_empty() { room } else { min(room, 4) });
        if rows > 1 && attempt(|| each.unroll_and_jam(rows)) { room /= rows; }
    }
}

/// Whether `inner` and the loop around it are one sum.
fn is_nested_sum(inner) {
    let outer = inner.parent;
    accesses::is_simple(outer) && accesses::loops(outer).len() == 2 && accesses::accumulates(inner, inner)
        && accesses::accumulates(outer, inner) && outer.statements.len == inner.statements.len && outer.results.len() == inner.results.len()
}

/// Covers `inner`, whose length is known, with vectors of `lanes` and then ever narrower ones.
fn in_whole_vectors(inner, lanes) {
    let trips = inner.extents[0];
    while lanes > trips { lanes /= 2; }
    let rest = if trips % lanes != 0 { inner.split(0, #{multiple: lanes}).rest };
    inner.super_vectorize([lanes]);
    if rest != () { in_whole_vectors(rest, lanes); }
}

/// Gives each column that `inner` reads again and again a transposed copy.
fn pack_columns(inner) {
    for pair in repeated_loads(inner, inner) { attempt(|| accesses::pack(pair[0], pair[1], inner)); }
}

/// How many vectors of `lanes` one trip of `inner` should take, to hide the latency of its `sums`.
fn vectors_for(inner, facts, lanes, sums) {
    // A gather hides any latency, and takes as long with its lanes masked off.
    let gathers = facts.places.filter(|place| place.strides[-1] == ()).len();
    if gathers > 1 && accesses::has_data_ends(inner) { throw "its rows may be too short for several gathers"; }
    if gathers > 0 { return 1; }
    // A row of a few registers needs no loop, and then what its trips share stays in registers.
    let length = inner.extents[0];
    if length != () && length <= 4 * lanes && (sums == 0 || length % lanes == 0) {
        let registers = shape::tiles(length, lanes);
        if registers * inner.body.len <= 100 { return registers; }
    }
    let is_waiting = sums > 0 || costs::stalls(facts, facts.nest.len() - 1);
    let is_light = inner.body.len < 16 * max(sums, 1);
    let vectors = if is_light && sums <= 2 || is_waiting && sums == 0 { 4 } else { 1 };
    while vectors > 1 && vectors * facts.lanes * if is_waiting { 4 } else { 16 } > facts.means[-1] { vectors /= 2; }
    vectors
}

/// Sets apart the trips of `inner` before `store` is aligned. Only a long row repays that extra step.
fn align_stores(inner, store, lanes) {
    if accesses::trips(inner) < 24 * lanes { return; }
    let least = if inner.max_extents[0] == () { 20 * lanes };
    attempt(|| for head in store.align(target.vector_bits / 8, least).before { head.super_vectorize([lanes]); });
}

/// Runs `inner` in lanes.
fn vectorize_inner(inner) {
    pack_columns(inner);
    let facts = costs::survey(inner);
    let trips = facts.trips[-1];
    let lanes = facts.lanes;
    while lanes > 4 && lanes >= 2 * trips { lanes /= 2; }
    let sums = inner.results.len() + inner.statements.filter(|store| !store.varies_with(inner)).len;
    let vectors = vectors_for(inner, facts, lanes, sums);
    // With a short row outermost, the lanes are added up only once.
    if trips <= 8 * lanes && is_nested_sum(inner) && attempt(|| { inner.parent.scalar_replace(); inner.parent.interchange([1, 0]); }) {
        vectors = min(max(4 / max(sums, 1), 1), shape::tiles(trips, lanes));
    }
    let stores = inner.statements.filter(|store| store.parent == inner && accesses::stride(store, inner) == 1);
    if sums == 0 && !stores.is_empty() {
        align_stores(inner, stores[0], lanes);
        // A masked store forwards nothing, so a short row that the next trip reads again ends in narrow whole vectors.
        let is_revisited = accesses::is_simple(inner.parent) && !inner.parent.may_reorder;
        if is_revisited && inner.extents[0] != () && trips < 8 * lanes && trips > lanes && trips != vectors * lanes { return in_whole_vectors(inner, lanes); }
    }
    // A row of unknown length may be short, and then most masked vectors would be empty.
    if sums == 0 && vectors > 1 && inner.max_extents[0] == () { inner.split(0, #{multiple: vectors * lanes}).rest.super_vectorize([lanes]); }
    inner.super_vectorize([vectors * lanes]);
}

/// Whether `inner` is much better off with lanes of its own than with those of `outer`.
fn suffers(inner, outer) {
    let facts = costs::survey(inner);
    let depth = facts.nest.index_of(outer);
    depth >= 0 && costs::in_lanes(facts, depth) > 2 * costs::in_lanes(facts, facts.nest.len() - 1) && inner.may_reorder
}

/// The loads in `inner` that lanes along `outer` would gather, each with a loop that repeats it.
fn repeated_loads(inner, outer) {
    let facts = costs::survey(inner);
    let depth = facts.nest.index_of(outer);
    let found = [];
    for place in facts.places {
        let again = if depth >= 0 && place.strides[depth] == () { costs::repeating(facts, place) };
        if again != () { found.push([place.op, facts.nest[again]]); }
    }
    found
}

/// Throws if an innermost loop of `vectorized` scatters, which only math functions would repay.
fn without_scatters(vectorized) {
    let is_hot = |scatter| accesses::loops(scatter.enclosing_loops[-1]).len() == 1;
    if vectorized.find_ops("math.*").is_empty() && !accesses::scatters(vectorized).filter(is_hot).is_empty() { throw "it would scatter"; }
}

/// Runs `outer` in lanes, around inner loops whose sums stay in registers.
fn vectorize_outer(outer, inner) {
    let facts = costs::survey(inner);
    let depth = facts.nest.index_of(outer);
    let crosses = facts.places.some(|place| place.strides[depth] == () && place.strides[-1] != 0 && place.strides[-1] != ());
    if crosses && repeated_loads(inner, outer).is_empty() {
        let has_state = !inner.may_reorder || accesses::accumulates(inner, inner);
        if has_state && outer == inner.parent && attempt(|| wavefronts::run(inner, 0)) { return; }
        if costs::scalar(inner) < 10 { throw "it would gather"; }
    }
    if accesses::innermost(outer).some(|other| other != inner && suffers(other, outer)) { accesses::isolate(inner, outer); }
    let repeated = accesses::innermost(outer).reduce(|found, each| found + repeated_loads(each, outer), []);
    let lanes = accesses::lanes(outer);
    let most = max(8 / max(max(inner.results.len(), inner.body.len / 12), 1), 1);
    let needed = shape::tiles(accesses::trips(outer), lanes);
    let width = min(shape::tiles(needed, shape::tiles(needed, most)) * lanes, accesses::covering(accesses::trips(outer), lanes));
    for pair in repeated {
        let load = pair[0];
        let above = pair[1];
        if accesses::stride(load, outer) != () { continue; }
        if outer.encloses(above) {
            if accesses::trips(outer) > width { outer.tile([width]); }
            above = outer;
        }
        accesses::pack(load, above, outer);
    }
    for each in sweeps::children(outer) { each.scalar_replace(); }
    without_scatters(accesses::vectorize_in_order(outer, width));
}

/// Whether some accesses run along `inner` and the others along the loop around it.
fn transposes(inner) {
    let outer = inner.parent;
    if !accesses::is_simple(outer) || accesses::accumulates(inner, inner) { return false; }
    let all = accesses::all(inner);
    let along = all.filter(|access| accesses::stride(access, inner) != ());
    let across = all.filter(|access| accesses::stride(access, outer) != ());
    along.len() < all.len() && across.len() < all.len() && all.all(|access| along.contains(access) || across.contains(access))
        && accesses::trips(outer) > 4 && accesses::trips(inner) > 4 && outer.may_reorder && inner.may_reorder
}

/// Whether `inner` is a long recurrence of a kind that `recurrences` runs in lanes.
fn has_own_lanes(inner) {
    inner.recurrence != () && accesses::trips(inner) >= 2000
}

/// Vectorizes the best of `inner` and the loops around it. Returns whether one did gain.
fn vectorize_best(inner) {
    let side = shape::side(accesses::lanes(inner));
    if transposes(inner) && attempt(|| without_scatters(inner.parent.super_vectorize([side, side]))) { return true; }
    for each in costs::candidates(costs::survey(inner)) {
        if each != inner && accesses::trips(each) < 8 && has_own_lanes(inner) { continue; }
        if attempt(|| if each == inner { vectorize_inner(inner); } else { vectorize_outer(each, inner); }) { return true; }
        if each == inner && attempt(|| {
            let parts = inner.separate();
            for part in handle([parts.before, parts.main, parts.after]).to_array() {
                if accesses::trips(part) > 1 { vectorize_inner(part); }
            }
        }) { return true; }
    }
    inner.may_reorder && accesses::trips(inner) >= 64 && !repeated_loads(inner, inner).is_empty() && attempt(|| {
        pack_columns(inner);
        if costs::candidates(costs::survey(inner)).get(0) != inner { throw "the copy does not make its rows contiguous"; }
        vectorize_inner(inner);
    })
}

/// Vectorizes `inner` for the distances of its dependence that leave room for lanes, if only run time tells.
fn vectorize_far(inner) {
    accesses::trips(inner) >= 64 && accesses::all(inner).all(|access| accesses::stride(access, inner) != ()) && attempt(|| {
        let lanes = accesses::lanes(inner);
        inner.specialize_distance(lanes);
        for version in inner[0] + inner[2] { accesses::vectorize_in_order(version, lanes); }
    })
}

/// Overlaps the rows of a loop in which each trip waits for the one before.
fn overlap_rows(inner) {
    let outer = inner.parent;
    if !accesses::is_simple(outer) || accesses::trips(outer) < 8 || accesses::trips(inner) < 16 || inner.may_reorder { return false; }
    let is_straight = inner.find_ops(["scf.if", "affine.if"]).is_empty();
    if outer.may_reorder { return is_straight && !has_own_lanes(inner) && jam(inner, 4); }
    if inner.statements.is_empty() { return false; }
    let waits = || wavefronts::is_surveyable(inner) && inner.dependences.some(|found| found.distances[-1] != () && found.distances[-1] != 0);
    wavefronts::wavefront(inner) || is_straight && waits.call() && !accesses::accumulates(inner, inner) && accesses::trips(inner) >= 64 && sweeps::wavefront(inner, 6)
}

/// Sets the statements of `inner` that can run in lanes apart from its recurrences.
fn vectorize_parts(inner) {
    inner.statements.len + inner.results.len() > 1 && accesses::trips(inner) >= 32 && !inner.may_reorder && attempt(|| {
        let heavy = inner.fission().to_array().filter(|part| part.may_reorder && costs::scalar(part) > 4);
        if heavy.filter(|part| attempt(|| vectorize_inner(part))).is_empty() { throw "no part gains from lanes"; }
    })
}

/// Gives `inner` values for what it hands from trip to trip, in which `recurrences` can find a scan.
fn expose_recurrence(inner) {
    inner.scalar_replace();
    if inner.results.is_empty() { throw "it hands nothing on"; }
}

/// Calls `pass` on each scalar innermost loop in `root`, the deepest first.
fn each_innermost(root, pass) {
    let found = accesses::innermost(root).map(|inner| [inner.enclosing_loops.len, inner]);
    found.sort(|left, right| right[0] - left[0]);
    for pair in found {
        let inner = pair[1];
        if inner.is_live && inner.len == 1 && accesses::is_scalar(inner) && accesses::loops(inner).len() == 1 { attempt(|| pass.call(inner)); }
    }
}

/// The steps that need the nests in `root` as they were written: threads, time tiles and products.
fn restructure(root) {
    if accesses::innermost(root).is_empty() { return; }
    root.promote_scalars();
    // A step that is only computed from constants would pass for an unknown one.
    if !root.find_ops("scf.for", |each| each.operands[2].definition?.name != "arith.constant").is_empty() { root.canonicalize(); }
    name_extrema(root);
    let outermost = accesses::loops(root).filter(|each| !each.parent.is_loop && each.enclosing_loops.is_empty() && accesses::is_scalar(each));
    for outer in outermost {
        attempt(|| outer.test_overlap());
        each_innermost(outer, |inner| expose_strides(inner));
        if accesses::is_simple(outer) && target.threads > 1 { parallel_loops::spread(outer); }
    }
    for each in accesses::loops(root).filter(|each| accesses::is_simple(each) && !accesses::is_simple(each.parent) && accesses::is_scalar(each)) {
        if each.is_live && each.len == 1 { sweeps::tile_time(each); }
    }
    each_innermost(root, |inner| free_rows(inner));
    each_innermost(root, |inner| loop_products::schedule(inner));
    each_innermost(root, |inner| vectorize_block(inner));
}

/// Chooses the order, the jammed rows and the lanes of each nest in `root` that is still scalar.
fn run_in_lanes(root) {
    each_innermost(root, |inner| unroll_short(inner));
    each_innermost(root, |inner| choose_order(inner));
    sweeps::fuse_rows(root);
    let jammed = [];
    each_innermost(root, |inner| {
        if !accesses::is_simple(inner.parent) || jammed.contains(inner.parent) { return; }
        let best = costs::candidates(costs::survey(inner)).get(0);
        if best != inner || !inner.may_reorder { return; }
        if is_nested_sum(inner) { return jam_sums(inner); }
        let rows = rows_to_jam(inner);
        if rows > 1 && jam(inner, rows) { jammed = [inner.parent]; }
    });
    each_innermost(root, |inner| vectorize_best(inner) || vectorize_far(inner) || overlap_rows(inner) || vectorize_parts(inner));
    each_innermost(root, |inner| if inner.may_reorder { vectorize_best(inner) } else { expose_recurrence(inner) });
}

/// Schedules each nest in `root`.
fn vectorize(root) {
    restructure(root);
    run_in_lanes(root);
}
