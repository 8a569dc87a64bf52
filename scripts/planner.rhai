//! What `auto` does: it classifies each op, makes a plan for it, and applies that. A plan is a map
//! with a `kind` and the sizes that this kind takes.

import "attention" as attention;
import "bytes" as bytes;
import "graph" as graph;
import "nests" as nests;
import "pixels" as pixels;
import "plans" as plans;
import "products" as products;
import "recurrences" as recurrences;
import "shape" as shape;
import "stages" as stages;
import "streams" as streams;
import "sums" as sums;
import "threads" as threads;

/// Whether a reduction along rows feeds `op`, directly or through other structured ops.
fn follows_row_sum(op, depth) {
    for producer in op.producers {
        if !producer.is_structured || depth == 0 { continue; }
        if producer.is_parallel {
            if follows_row_sum(producer, depth - 1) { return true; }
        } else if !products::suits(producer) && producer.iterators.len() == op.iterators.len() {
            return true;
        }
    }
    false
}

/// The kinds of plan that may suit `op`, the best first.
fn classify(op) {
    if op.is_parallel {
        let own = streams::kind(op);
        if own != "transpose" && follows_row_sum(op, 4) { ["normalization", own] } else { [own] }
    } else if recurrences::suits(op) {
        ["selection", "row reduction", "reduction"]
    } else if sums::pixel_loops(op) != () {
        ["channel sums", "reduction"]
    } else if !products::suits(op) {
        ["row reduction", "reduction"]
    } else if !products::has_panels(op) {
        ["column reduction"]
    } else if bytes::suits(op) && bytes::has_weights(op) {
        ["packed dot product", "contraction"]
    } else if bytes::suits(op) && bytes::shares_groups(op) {
        ["dot product"]
    } else {
        ["contraction"]
    }
}

/// Whether a plan of that kind can be made for `op`; `()` if there is no such kind.
fn allows(op, kind) {
    switch kind {
        "scalar" => true,
        "elementwise" | "normalization" => op.is_parallel,
        "transpose" => op.is_parallel && streams::crossing_loop(op) != (),
        "selection" => op.recurrence == "selection",
        "channel sums" => sums::pixel_loops(op) != (),
        "row reduction" | "reduction" => !op.is_parallel,
        "contraction" | "column reduction" => !op.is_parallel && products::suits(op),
        "dot product" => allows(op, "contraction") && bytes::suits(op) && bytes::shares_groups(op),
        "packed dot product" => allows(op, "contraction") && bytes::suits(op) && bytes::has_weights(op),
        "attention" => !op.is_parallel && attention::suits(op),
    }
}

/// The plan of that kind for `op`. If a script has asked for a kind that does not suit it, the reason.
fn plan(op, kind) {
    let is_allowed = op.planned.kind == () || allows(op, kind) == true;
    if !is_allowed && allows(op, kind) == () { return `there is no kind "${kind}"; the op's own are ${classify(op)}`; }
    if !is_allowed { return `the kind "${kind}" does not suit the op; its own are ${classify(op)}`; }
    let sizes = switch kind {
        "elementwise" => streams::plan(op),
        // Each row has up to two totals, and a load for each.
        "normalization" | "row reduction" => #{rows: shape::held_rows(2 + 2, 0)},
        "reduction" => #{rows: 8, vectors: 4},
        "dot product" => #{vectors: shape::tile_width()},
        "contraction" | "packed dot product" => products::plan(op),
        "attention" => attention::plan(op),
        _ => #{},
    };
    sizes + #{kind: kind}
}

/// Schedules `op` as `plan` says.
fn apply(op, plan) {
    if target.threads > 1 && plan.kind != "attention" { threads::share_out(op, plan); }
    switch plan.kind {
        "elementwise" | "transpose" | "scalar" => streams::apply(op, plan),
        "channel sums" => sums::of_pixels(op),
        "selection" => recurrences::select(op),
        "normalization" => sums::pipeline(op, plan.rows),
        "row reduction" => sums::alone(op, plan.rows),
        "reduction" => sums::reduce(op, plan.rows, plan.vectors),
        "column reduction" => products::columns(op),
        "dot product" => bytes::multiply(op, plan.vectors, 8),
        "packed dot product" => bytes::with_weights(op, plan),
        "contraction" => products::apply(op, plan),
        "attention" => attention::apply(op, plan),
        _ => throw `there is no kind "${plan.kind}"`,
    }
}

/// Applies the first plan of one of `kinds` that is not refused.
fn schedule_op(op, kinds) {
    plans::schedule(op, kinds, |op, kind| plan(op, kind), |op, chosen| apply(op, chosen));
}

/// Schedules each structured op in `ops` that an earlier one has not taken along.
fn schedule_each(ops) {
    for op in ops.to_array() {
        for copy in op.live {
            if copy.is_structured && !copy.inits.is_empty() { schedule_op(copy, classify(copy)); }
        }
    }
}

/// Schedules all that is still unscheduled in `root`.
fn schedule(root) {
    attempt(|| root.lower_globals());
    for function in root.functions {
        attempt(|| nests::restructure(function));
        pixels::unroll_channels(function);
        stages::narrow_integers(function);
        attempt(|| nests::run_in_lanes(function));
        recurrences::schedule(function);
        pixels::vectorize(function);
        graph::simplify(function);
        stages::schedule(function);
        // Contractions come first, and take the ops around them into their tiles. Then consumers
        // take their producers into their own loops.
        for op in graph::reductions(function).to_array() {
            // The product that ends one chain may have started another.
            for scores in op.live.filter(|copy| copy.is_structured && attention::suits(copy)) { schedule_op(scores, ["attention"]); }
        }
        schedule_each(function.find_ops("linalg.*", |op| op.is_structured && !op.is_parallel && !op.inits.is_empty() && products::suits(op)));
        function.evaluate_constants();
        schedule_each(function.find_ops("linalg.*", |op| op.is_structured).reversed);
    }
}
