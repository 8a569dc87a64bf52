//! Gives a loop another induction variable: skewing and reversal.

use super::domain::{Limits, mentions, variable};
use super::nest::allow_reordering;
use super::{Counted, legalize, normalize_operands};
use crate::analysis::bounds::{self, Sum};
use crate::diagnostic::Result;
use crate::dialects::scf::Axis;
use crate::ir::{Ir, Op};
use crate::rewrite::erase_dead;
use crate::transforms::materialize::build_sums;

/// Larger factors could make a bound overflow.
const LARGEST_FACTOR: u64 = 1 << 16;

/// Adds `factor` times the variable of `outer` to that of the loop. The iterations keep their order.
pub fn skew(ir: &mut Ir, op: Op, outer: Op, factor: i64) -> Result<Op> {
    if op == outer || !ir.contains(outer, op) || factor.unsigned_abs() > LARGEST_FACTOR {
        let message = format!("needs a loop around this one, and a factor up to {LARGEST_FACTOR}");
        return Err(ir.error(op, message));
    }
    let op = Counted::normalize(ir, op)?.into();
    let offset = variable(Counted::normalize(ir, outer)?.induction(ir)) * factor;
    let target = Counted::normalize(ir, ir.follow(op)[0])?;
    let range = target.range(ir);
    let skewed = Limits::of(ir, &range).shifted(&offset).build(&mut ir.before(target), range.step);
    let target = target.set_range(ir, &skewed)?;
    substitute(ir, target, variable(target.induction(ir)) - offset)
}

/// Runs the iterations from the last to the first.
pub fn reverse(ir: &mut Ir, op: Op) -> Result<Op> {
    let target = Counted::normalize(ir, op)?;
    allow_reordering(ir, target)?;
    target.check_reordering(ir, |ir, dependences| match dependences.carried(false) {
        Some(broken) => Err(broken.refusal(ir, "would be reversed with the loop")),
        None => Ok(()),
    })?;
    let (range, b) = (target.range(ir), &mut ir.before(target));
    let limits = Limits::of(b, &range);
    if range.step == 1.into()
        && limits.all().any(|it| mentions(it, |value| Axis::of(b, value).is_some()))
    {
        // Counting in negative numbers keeps the outer loops out of the subscripts.
        let mirror = |sums: &[Sum]| sums.iter().map(|sum| sum.clone() * -1 + 1).collect();
        let mirrored = Limits { lower: mirror(&limits.upper), upper: mirror(&limits.lower) }
            .build(b, range.step);
        let target = target.set_range(ir, &mirrored)?;
        return substitute(ir, target, variable(target.induction(ir)) * -1);
    }
    let start = range.start(b);
    let ends = bounds::sum(b, start) + range.last(b);
    substitute(ir, target, ends - variable(target.induction(ir)))
}

/// Makes the body use `old` in place of the loop's variable.
fn substitute(ir: &mut Ir, target: Counted, old: Sum) -> Result<Op> {
    let induction = target.induction(ir);
    let uses = ir.uses(induction).to_vec();
    let b = &mut ir.at(ir.start_of(target.body(ir)));
    let old = build_sums(b, &[old]).build_values(b)[0];
    uses.into_iter().for_each(|used| ir.set_operand(used, old));
    tidy(ir, target.into())
}

/// Takes index arithmetic into the affine ops of `root`, and mends those that cannot stay affine.
pub(super) fn tidy(ir: &mut Ir, root: Op) -> Result<Op> {
    ir.walk(root).into_iter().for_each(|op| _ = normalize_operands(ir, op));
    legalize(ir, root)?;
    let root = ir.follow(root)[0];
    erase_dead(ir, root);
    Ok(root)
}
