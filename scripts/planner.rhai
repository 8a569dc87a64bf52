//! What `auto` does: it classifies each op, makes a plan for it, and applies that. A plan is a map
//! with a `kind` and the sizes that this kind takes.

import "bytes" as bytes;
import "nests" as nests;
import "products" as products;
import "shape" as shape;
import "streams" as streams;
import "sums" as sums;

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

/// A sum that keeps its order has its lanes across the rows, which suits no other op's output.
fn may_take_producers(op) {
    op.is_parallel || op.may_reorder || op.producers.filter(|producer| producer.consumers.len > 1 && producer.is_structured).is_empty()
}

/// The kinds of plan that may suit `op`, the best first.
fn classify(op) {
    if op.is_parallel {
        if follows_row_sum(op, 4) { ["normalization", "elementwise"] } else { ["elementwise"] }
    } else if !products::suits(op) {
        ["row reduction", "reduction"]
    } else if bytes::suits(op) && products::roles_of(op).row != () {
        ["dot product"]
    } else {
        ["contraction"]
    }
}

/// The plan of that kind for `op`.
fn plan(op, kind) {
    let sizes = switch kind {
        "normalization" | "row reduction" => #{rows: target.registers / 4},
        "reduction" => #{rows: 8, vectors: 4},
        "dot product" => #{vectors: target.registers / 8},
        _ => #{},
    };
    sizes + #{kind: kind}
}

/// Schedules `op` as `plan` says.
fn apply(op, plan) {
    switch plan.kind {
        "elementwise" => streams::schedule(op),
        "normalization" => sums::pipeline(op, plan.rows),
        "row reduction" => sums::alone(op, plan.rows),
        "reduction" => sums::reduce(op, plan.rows, plan.vectors),
        "dot product" => bytes::multiply(op, plan.vectors, 8),
        "contraction" => products::schedule(op),
    }
}

/// Applies the first plan for `op` that is not refused.
fn schedule_op(op) {
    for kind in classify(op) {
        let chosen = plan(op, kind);
        if attempt(|| apply(op, chosen)) { return; }
    }
}

/// Schedules all that is still unscheduled in `root`.
fn schedule(root, overrides) {
    attempt(|| root.lower_globals());
    for function in root.functions {
        attempt(|| nests::vectorize(function));
        attempt(|| function.decompose());
        attempt(|| function.find_ops("linalg.*", |op| op.is_structured && may_take_producers(op)).fuse_elementwise());
        // Products come first, and take the ops around them into their tiles. Then consumers take
        // their producers into their own loops.
        let ops = function.find_ops("linalg.*", |op| op.is_structured);
        for op in handle([ops.filter(|op| !op.is_parallel && products::suits(op)), ops.reversed]).to_array() {
            for copy in op.live {
                if copy.is_structured { schedule_op(copy); }
            }
        }
    }
}
