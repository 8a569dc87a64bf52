//! Two contractions with reductions along rows between them. They run by head and by band of
//! queries, so that the scores of one band are all that is ever stored.
//!
//! The queries of a band lie in the lanes. Then each maximum and each sum keeps its order at full
//! speed, and neither the keys nor the values need packing.

import "products" as products;
import "shape" as shape;
import "threads" as threads;

/// A softmax with its scale, mask and casts has fewer ops than this.
const MOST_STAGES = 24;

fn is_contraction(op) {
    let maps = op.indexing_maps;
    let sums = shape::loops(op, "reduction");
    op.inits.len() == 1 && op.inputs.len() == 2 && sums.len() == 1 && op.may_reorder
        && [0, 1].all(|input| maps[input].uses(sums[0]) && maps[input].len < op.iterators.len())
}

/// If `scores` starts such a chain: its `.stages`, from `scores` on, and `.mix`, the contraction
/// that ends it. Else `()`.
fn chain(scores) {
    if !is_contraction(scores) || scores.type.rank < 2 || scores.inputs.some(|input| shape::is_stored(input)) { return; }
    let stages = [scores];
    let mix = ();
    let next = 0;
    while next < stages.len() {
        for op in stages[next].consumers {
            if op.name == "tensor.dim" || stages.contains(op) { continue; }
            if !op.is_structured || op.parent != scores.parent || stages.len() > global::MOST_STAGES { return; }
            if is_contraction(op) {
                if mix != () && mix != op { return; }
                mix = op;
            } else if op.iterators.len() > scores.type.rank {
                return;
            } else if !op.producers.to_array().some(|producer| producer != scores && producer.is_structured && is_contraction(producer)) {
                stages.push(op);
            }
        }
        next += 1;
    }
    if mix != () && stages.some(|op| op != scores && !op.is_parallel) { #{stages: handle(stages), mix: mix} }
}

/// The order of the dims of `scores` that has the queries last, if it starts a chain with enough
/// of them; else `()`.
fn queries_last(scores) {
    let found = chain(scores);
    if found == () || products::roles_of(found.mix).row == () { return; }
    let rank = scores.type.rank;
    let mix = found.mix;
    let weights = mix.indexing_maps[1 - products::roles_of(mix).wide];
    let row = products::roles_of(mix).row;
    if weights.len != rank || weights.dims[rank - 2] != row || !shape::may_exceed(mix, row, shape::lanes(scores) / 2) { return; }
    let order = [];
    for dim in 0..rank - 2 { order.push(dim); }
    order + [rank - 1, rank - 2]
}

/// Whether `scores` starts a chain and has its queries last.
fn suits(scores) {
    let mix = chain(scores)?.mix;
    if mix == () { return false; }
    let roles = products::roles_of(mix);
    roles.row != () && mix.indexing_maps[1 - roles.wide].dims[-1] == roles.row
}

/// `.vectors` is the width of a band. The last band is narrower, so the best leaves the least over.
fn plan(scores) {
    let lanes = shape::lanes(scores);
    let queries = scores.type.shape[-1];
    let widest = shape::tile_width();
    let vectors = if queries == () { widest } else { min(widest, shape::tiles(queries, lanes)) };
    #{vectors: vectors}
}

/// The loop of a stage that runs over the queries.
fn query_loop(op) {
    shape::output_map(op).dims[-1]
}

/// Gives each input of `op` that comes from outside `stages` and lies across the queries a turned copy.
fn turn_inputs(op, stages) {
    for (input, at) in op.inputs {
        let map = op.indexing_maps[at];
        let is_inside = input.definition != () && input.definition in stages;
        if !is_inside && map.is_projected_permutation && !shape::suits(map, query_loop(op)) {
            op.promote(at, #{order: shape::order_along(map, query_loop(op))});
        }
    }
}

/// Schedules a product of one band. Each tile goes through both inputs, so a long sum is cut into
/// spans for which they stay in L2.
fn multiply(op, band) {
    if !products::has_panels(op) { return products::columns(op); }
    let plan = products::plan(op);
    let span = target.l2 / 8 / (band * op.type.bytes);
    if shape::may_exceed(op, shape::loops(op, "reduction")[0], 2 * span) { plan.span = span; }
    products::apply(op, plan);
}

/// Tiles the chain of `scores` into bands, and vectorizes it.
fn apply(scores, plan) {
    let found = chain(scores);
    let lanes = shape::lanes(scores);
    let band = plan.vectors * lanes;
    let queries = scores.type.shape[-1];
    // A mask that the heads share is turned once.
    for op in (found.stages - scores).to_array() { turn_inputs(op, found.stages); }
    let last = products::epilogue(found.mix) ?? found.mix;
    let dims = shape::output_map(last).dims;
    let row = products::roles_of(found.mix).row;
    if last != found.mix {
        let read = last.indexing_maps[last.operands.index_of(found.mix.results[0])];
        row = read.dims[shape::output_map(found.mix).dims.index_of(row)];
    }
    let chosen = dims.extract(0, dims.len() - 1).map(|dim| [dim, if dim == row { band } else { 1 }]);
    let group = found.stages + found.mix;
    let earlier = scores.parent.body.filter(|op| op in group && op != last).reversed;
    products::with_neighbours(|| threads::spread(last, chosen), last);
    let loops = products::tile(last, shape::sizes(last, 0, chosen), ()).loops;
    for op in earlier.to_array() {
        let starts = op.inits.map(|init| init.definition).filter(|start| start?.is_structured == true && !(start in group));
        op.fuse_into(loops[-1]);
        for start in handle(starts) { start.fuse_into(loops[-1]); }
    }
    let narrower = products::narrower(queries, plan.vectors, lanes);
    if !narrower.is_empty() { loops[-1].specialize(narrower); }
    for op in loops[-1].find_ops("linalg.*", |op| op.is_structured && is_contraction(op)).to_array() { multiply(op, band); }
    for op in loops[-1].find_ops("linalg.*", |op| op.is_structured).to_array() {
        let along = query_loop(op);
        op.masked_vectorize(shape::sizes(op, 1, [[along, lanes * shape::tiles(op.max_extents[along] ?? band, lanes)]]));
    }
}
