//! A schedule for any payload, chosen from the structure of its ops. What it cannot improve, it
//! leaves. It reorders a float sum only under `reassoc`, or in a named contraction or convolution.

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

fn schedule(op) {
    if op.is_parallel {
        if follows_row_sum(op, 4) && attempt(|| sums::pipeline(op, target.registers / 4)) { return; }
        streams::schedule(op);
    } else if products::suits(op) && bytes::suits(op) && products::roles_of(op).row != () {
        bytes::multiply(op, target.registers / 8, 8);
    } else if products::suits(op) {
        products::schedule(op);
    } else if !attempt(|| sums::alone(op, target.registers / 4)) {
        sums::reduce(op, 8, 4);
    }
}

for function in payload.functions {
    attempt(|| nests::vectorize(function));
    attempt(|| function.decompose());
    attempt(|| function.find_ops("linalg.*", |op| op.is_structured && may_take_producers(op)).fuse_elementwise());
    // Products come first, and take the ops around them into their tiles. Then consumers take
    // their producers into their own loops.
    let ops = function.find_ops("linalg.*", |op| op.is_structured);
    for op in handle([ops.filter(|op| !op.is_parallel && products::suits(op)), ops.reversed]).to_array() {
        for copy in op.live {
            if copy.is_structured { attempt(|| schedule(copy)); }
        }
    }
}
