//! Removes from a nest what value bounds show to be needless.

use super::domain::Limits;
use super::{Counted, Range, is_if, without_redundant};
use crate::analysis::bounds::{self, Bounds};
use crate::diagnostic::Result;
use crate::dialects::affine::Extremum;
use crate::ir::{Ir, Op, Point};

/// Drops in `root` the bounds that never bind, the loops that never run and the branches that are
/// never taken.
pub fn prune(ir: &mut Ir, root: Op) -> Result<()> {
    for op in ir.walk(root) {
        if ir.is_erased(op) {
            continue;
        }
        if is_if(ir, op) {
            prune_branch(ir, op);
        } else if let Some(target) = Counted::already(ir, op) {
            prune_bounds(ir, target)?;
        }
    }
    Ok(())
}

/// As [`prune`], for one loop. Gives the loop, if it may run.
pub fn prune_bounds(ir: &mut Ir, target: Counted) -> Result<Option<Counted>> {
    let (op, range) = (Op::from(target), target.range(ir));
    let (limits, known) = (Limits::of(ir, &range), Bounds::at(ir, op));
    if limits.upper.iter().any(|end| limits.lower.iter().any(|start| known.at_most(end, start))) {
        ir.replace(op, &target.inits(ir));
        return Ok(None);
    }
    if limits.all().count() == 2 {
        return Ok(Some(target));
    }
    let Range { lower, upper, step } = limits.build(&mut ir.before(op), range.step);
    let lower = without_redundant(ir, op, &lower, Extremum::Max);
    let upper = without_redundant(ir, op, &upper, Extremum::Min);
    target.set_range(ir, &Range { lower, upper, step }).map(Some)
}

fn prune_branch(ir: &mut Ir, op: Op) -> Option<()> {
    let ((sums, is_direct), known) = (bounds::branch_condition(ir, op)?, Bounds::at(ir, op));
    let holds = sums.iter().all(|sum| known.is_nonnegative(sum));
    (holds || sums.iter().any(|sum| known.at_most(sum, &(-1).into()))).then_some(())?;
    let taken = ir.entry(ir.regions(op)[usize::from(holds != is_direct)]);
    let results = taken.map(|block| ir.inline_block(block, &[], Point::Before(op)));
    ir.replace(op, &results.unwrap_or_default());
    Some(())
}
