//! Moving the ops that compute some values to an earlier place.

use rustc_hash::FxHashSet;

use crate::analysis::effects;
use crate::dialects::shaped::Window;
use crate::dialects::tensor;
use crate::ir::{Ir, Op, Point, Value};

/// What it takes to compute some values from others that are at hand.
#[derive(Default)]
pub struct Dependencies {
    /// Each after those that it uses.
    pub ops: Vec<Op>,
    /// The block arguments that are needed and not at hand.
    pub arguments: Vec<Value>,
}

impl Dependencies {
    /// What keeps `values` from being available at `anchor`.
    pub fn of(ir: &Ir, values: &[Value], anchor: Op) -> Self {
        let (mut found, mut seen) = (Self::default(), FxHashSet::default());
        let mut pending: Vec<(Value, bool)> = values.iter().map(|&value| (value, false)).collect();
        while let Some((value, is_ready)) = pending.pop() {
            match ir.defining_op(value) {
                Some(op) if is_ready => found.ops.push(op),
                _ if ir.is_available(value, anchor) => {}
                None if !found.arguments.contains(&value) => found.arguments.push(value),
                Some(op) if seen.insert(op) => {
                    pending.push((value, true));
                    pending.extend(ir.needs(op).into_iter().map(|need| (need, false)));
                }
                _ => {}
            }
        }
        found
    }
}

/// Whether running `op` early is harmless. A slice only counts as out of bounds once it is used.
pub fn may_run_early(ir: &Ir, op: Op) -> bool {
    ir.is::<Window>(op) || ir.is::<tensor::Empty>(op) || effects::is_speculatable(ir, op)
}

/// Moves what `values` need to before `anchor`. If that cannot be done, changes nothing and says
/// so.
pub fn make_available(ir: &mut Ir, values: &[Value], anchor: Op) -> bool {
    let Dependencies { ops, arguments } = Dependencies::of(ir, values, anchor);
    let runs_anyway = |op| ir.block_of(op) == ir.block_of(anchor) && !has_effects(ir, op);
    let movable = |&op: &Op| op != anchor && (may_run_early(ir, op) || runs_anyway(op));
    let possible = arguments.is_empty() && ops.iter().all(movable);
    if possible {
        ops.into_iter().for_each(|op| ir.insert(op, Point::Before(anchor)));
    }
    possible
}

/// Whether `op` reads or changes memory, or does anything else but compute its results.
pub fn has_effects(ir: &Ir, op: Op) -> bool {
    effects::effects(ir, op).any(|effect| !ir.is::<tensor::ParallelInsertSlice>(effect.op))
}
