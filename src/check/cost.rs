//! Seeing from static sizes that a run would take too long, without making its input.

use crate::dialects::linalg::Structured;
use crate::dialects::scf::Loop;
use crate::ir::{Block, Ir, Op};
use crate::transforms::loops::Range;

/// The first op of a function's body that surely takes it past `max_steps`.
pub fn too_long(ir: &Ir, max_steps: u64) -> Option<Op> {
    let mut steps = 0u64;
    ir.ops(ir.body(ir.root())).find(|&op| {
        steps = steps.saturating_add(least_steps(ir, op));
        steps > max_steps
    })
}

/// The steps that a function takes at least.
pub fn least_steps_of(ir: &Ir) -> u64 {
    ir.ops(ir.body(ir.root())).map(|op| least_steps(ir, op)).fold(0, u64::saturating_add)
}

fn least_steps(ir: &Ir, op: Op) -> u64 {
    let (counts, body): (Vec<i64>, Block) = if let Some(op) = ir.cast::<Structured>(op) {
        (op.static_loop_sizes(ir).to_vec(), op.body(ir))
    } else if let Some(axes) = ir.cast::<Loop>(op).and_then(|op| op.axes(ir)) {
        let fewest = |axis| Range::from(axis).trips(ir, op).map_or(0, |(fewest, _)| fewest);
        (axes.into_iter().map(fewest).collect(), Loop(op).body(ir))
    } else {
        return 1;
    };
    let once = ir.ops(body).map(|inner| least_steps(ir, inner)).fold(0, u64::saturating_add);
    // A dynamic size is negative here, and may be 0.
    counts.into_iter().map(|count| count.try_into().unwrap_or(0)).fold(once, u64::saturating_mul)
}
