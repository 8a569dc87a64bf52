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
        Self::search(ir, values, anchor, |_| true).unwrap_or_default()
    }

    /// As [`of`](Self::of), but gives up at the first op that `accept` does not.
    fn search(
        ir: &Ir,
        values: &[Value],
        anchor: Op,
        mut accept: impl FnMut(Op) -> bool,
    ) -> Option<Self> {
        let (mut found, mut seen) = (Self::default(), FxHashSet::default());
        let mut pending: Vec<(Value, bool)> = values.iter().map(|&value| (value, false)).collect();
        while let Some((value, is_ready)) = pending.pop() {
            match ir.defining_op(value) {
                Some(op) if is_ready => found.ops.push(op),
                _ if ir.is_available(value, anchor) => {}
                None if !found.arguments.contains(&value) => found.arguments.push(value),
                Some(op) if seen.insert(op) => {
                    accept(op).then_some(())?;
                    pending.push((value, true));
                    pending.extend(ir.needs(op).into_iter().map(|need| (need, false)));
                }
                _ => {}
            }
        }
        Some(found)
    }
}

/// The ops to move before `anchor`, in order, so that it can use `values`; if `may_move` allows each.
pub fn moves_for(
    ir: &Ir,
    values: &[Value],
    anchor: Op,
    mut may_move: impl FnMut(Op) -> bool,
) -> Option<Vec<Op>> {
    let found = Dependencies::search(ir, values, anchor, |op| op != anchor && may_move(op))?;
    found.arguments.is_empty().then_some(found.ops)
}

/// Whether running `op` early is harmless. A slice only counts as out of bounds once it is used.
pub fn may_run_early(ir: &Ir, op: Op) -> bool {
    ir.is::<Window>(op) || ir.is::<tensor::Empty>(op) || effects::is_speculatable(ir, op)
}

/// Moves what `values` need to before `anchor`. If that cannot be done, changes nothing and says
/// so.
pub fn make_available(ir: &mut Ir, values: &[Value], anchor: Op) -> bool {
    let runs_anyway = |op| ir.block_of(op) == ir.block_of(anchor) && !has_effects(ir, op);
    let moves = moves_for(ir, values, anchor, |op| may_run_early(ir, op) || runs_anyway(op));
    moves.iter().flatten().for_each(|&op| ir.insert(op, Point::Before(anchor)));
    moves.is_some()
}

/// Whether `op` reads or changes memory, or does anything else but compute its results.
pub fn has_effects(ir: &Ir, op: Op) -> bool {
    effects::effects(ir, op).any(|effect| !ir.is::<tensor::ParallelInsertSlice>(effect.op))
}
