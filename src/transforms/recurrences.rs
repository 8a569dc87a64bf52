//! Rewrites carried values into the plain forms that the vectorizers know. All of it is exact.
//!
//! ```text
//! x > m ? x : m        =>   max(m, x)               (integers)
//! c ? m + t : m        =>   m + (c ? t : 0)
//! (m + a) - b          =>   m + (a - b)             (integers)
//! m += k, each trip    =>   m0 + k * trips so far   (integers)
//! ```

use super::loops::Counted;
use crate::dialects::affine;
use crate::dialects::arith::{self, CmpI, CmpIPredicate, Select};
use crate::dialects::linalg::Structured;
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::Loop;
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, Ir, Op, OpDef, Point, Type, Value, Values};
use crate::rewrite::erase_dead;

/// Simplifies the carried values of the loops and structured ops in `root`. Says whether it did.
pub fn simplify(ir: &mut Ir, root: Op) -> bool {
    let mut changed = false;
    for op in ir.walk(root) {
        let counted = Counted::already(ir, op);
        let state: Values = match (ir.cast::<Structured>(op), counted) {
            (Some(op), _) => ir.arguments(op.body(ir))[op.input_count(ir)..].into(),
            (_, Some(counted)) => counted.iter_args(ir),
            _ => continue,
        };
        let (end, mut keep) = (ir.terminator(ir.body(op)), vec![true; state.len()]);
        for (at, &running) in state.iter().enumerate() {
            for rule in [extremum, unconditional, one_step] {
                let last = ir.defining_op(ir.operands(end)[at]);
                let Some(last) = last.filter(|&it| ir.parent(it) == Some(op)) else { break };
                if ir.ty(running).is_scalar()
                    && let Some(new) = rule(&mut ir.before(last), last, running)
                {
                    ir.replace(last, &[new]);
                    erase_dead(ir, op);
                    changed = true;
                }
            }
            keep[at] = counted.and_then(|counted| close_induction(ir, counted, at)).is_none();
        }
        if keep.contains(&false) {
            Loop(op).retain_iter_args(ir, &keep);
            changed = true;
        }
    }
    changed
}

/// The operand of the binary `op` other than `running`.
fn term_of(ir: &Ir, op: Op, running: Value) -> Option<Value> {
    match *ir.operands(op) {
        [x, y] if x == running && y != running => Some(y),
        [x, y] if y == running && x != running => Some(x),
        _ => None,
    }
}

fn extremum(b: &mut Builder, op: Op, running: Value) -> Option<Value> {
    use CmpIPredicate::*;
    let select = b.cast::<Select>(op)?;
    let (test, arms) =
        (b.defined_by::<CmpI>(select.condition(b))?, [select.true_value(b), select.false_value(b)]);
    let predicate = match [test.lhs(b), test.rhs(b)] {
        sides if sides == arms => test.predicate(b),
        [x, y] if [y, x] == arms => test.predicate(b).swapped(),
        _ => return None,
    };
    let def = match predicate {
        Sgt | Sge => &arith::MAXSI,
        Slt | Sle => &arith::MINSI,
        Ugt | Uge => &arith::MAXUI,
        Ult | Ule => &arith::MINUI,
        Eq | Ne => return None,
    };
    // A comparison that also picks an index belongs to an argmax.
    let is_alone = b.uses(select.condition(b)).len() == 1;
    (is_alone && arms.contains(&running)).then(|| b.value(def, &arms))
}

fn unconditional(b: &mut Builder, op: Op, running: Value) -> Option<Value> {
    let (select, ty) = (b.cast::<Select>(op)?, b.ty(running));
    let mut arms = [select.true_value(b), select.false_value(b)];
    let at = arms.iter().position(|&arm| arm != running).filter(|&at| arms[1 - at] == running)?;
    let step = b.defining_op(arms[at]).filter(|_| b.uses(arms[at]).len() == 1)?;
    let (combiner, flags) = (Combiner::of(b.def(step))?, arith::fastmath(b, step));
    // A float that takes no step keeps its bits, unless the sum is free anyway. And under `nnan`, a
    // step that is not taken promises nothing.
    let is_free =
        !ty.is_float() || combiner == Combiner::Add && flags.contains(arith::FastMath::REASSOC);
    arms[at] = term_of(b, step, running).filter(|_| is_free)?;
    arms[1 - at] = arith::splat(b, combiner.identity(ty), ty);
    let term = b.value(Select::DEF, &[select.condition(b), arms[0], arms[1]]);
    Some(combiner.combine_under(
        b,
        running,
        term,
        flags & (arith::FastMath::REASSOC | arith::FastMath::CONTRACT),
    ))
}

/// Only for a total that is also used on the way: a reduction takes any number of steps.
fn one_step(b: &mut Builder, op: Op, running: Value) -> Option<Value> {
    let is_sum = |b: &Builder, op: Op| [&arith::ADDI, &arith::SUBI].contains(&b.def(op));
    (is_sum(b, op) && b.uses(b.result(op)).len() > 1).then_some(())?;
    let (partial, second) = (b.operands(op)[0], b.operands(op)[1]);
    let first = b.defining_op(partial).filter(|&it| is_sum(b, it) && b.uses(partial).len() == 1)?;
    let (adds, term) = (*b.def(first) == arith::ADDI, term_of(b, first, running)?);
    let (def, terms): (&OpDef, _) = match (adds, *b.def(op) == arith::ADDI) {
        (true, _) => (b.def(op), [term, second]),
        (false, true) if b.operands(first)[0] == running => (&arith::SUBI, [second, term]),
        _ => return None,
    };
    let both = b.value(def, &terms);
    Some(b.value(&arith::ADDI, &[running, both]))
}

/// If the value that `target` carries at `at` grows by a constant, replaces all its uses.
fn close_induction(ir: &mut Ir, target: Counted, at: usize) -> Option<()> {
    let (running, next, range) =
        (target.iter_args(ir)[at], target.yielded(ir)[at], target.range(ir));
    let add = ir.defining_op(next).filter(|&it| *ir.def(it) == arith::ADDI)?;
    let (amount, ty) = (ir.constant_int(term_of(ir, add, running)?)?, ir.ty(running));
    let step = range.step.as_static().filter(|_| ty.is_scalar() && ty.bits() <= Some(64))?;
    let (first, counter) = (target.inits(ir)[at], target.induction(ir));
    (ir.ty(counter) == Type::INDEX).then_some(())?;
    let after = |b: &mut Builder, trips| {
        let trips = arith::value_of(b, trips);
        let factors = [arith::cast(b, trips, ty, true), arith::int(b, amount, ty)];
        let distance = b.value(&arith::MULI, &factors);
        b.value(&arith::ADDI, &[first, distance])
    };
    let b = &mut ir.before(target);
    let (start, end) = (range.start(b), range.end(b));
    let all = affine::max(b, &[(Dim(1) - Dim(0)).ceil_div(step), 0.into()], &[start, end]);
    let (last, result) = (after(b, all), b.results(target)[at]);
    b.replace_uses(result, last);
    let head = b.ops(target.body(b)).next()?;
    b.point = Point::Before(head);
    let done = affine::apply(b, (Dim(1) - Dim(0)).floor_div(step), &[start, counter.into()]);
    let current = after(b, done);
    b.replace_uses(running, current);
    Some(())
}
