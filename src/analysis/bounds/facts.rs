//! What ops say about the indices that they define, and about the code inside them.

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};

use super::term::{binary, of_map, sum};
use super::{Bounds, Sum, Term, remembered};
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::scf::{self, Axis, Loop};
use crate::dialects::{affine, linalg};
use crate::ir::{AffineOp, Block, Ir, Op, Traits, Value};

/// How many `and`s and `or`s of one condition are taken apart.
const CONDITION_DEPTH: u32 = 4;

/// How many of the ops around a place are looked at, which keeps deep nests linear.
const ENCLOSING_OPS: usize = 24;

/// Sums that are not negative.
pub(super) type Facts = Arc<[Sum]>;

/// What is known about one term.
#[derive(Default)]
pub(super) struct Knowledge {
    /// Sums that mention the term and are not negative.
    pub nonnegative: SmallVec<[Sum; 3]>,
    /// If there are any, the term equals one of these.
    pub one_of: Vec<Sum>,
}

/// Gives `read` what is known about `term`.
pub(super) fn about<T>(bounds: &Bounds, term: &Term, read: impl FnOnce(&Knowledge) -> T) -> T {
    let it = || Sum::atom(term.clone());
    let mut known = Knowledge::default();
    match term {
        Term::Vscale => known.nonnegative.push(it() - 1),
        Term::Dim(..) => known.nonnegative.push(it()),
        Term::Value(value) => {
            let find = || about_value(bounds.ir, *value, it()).map(Arc::new);
            if let Some(kept) = remembered(bounds.ir, |memo| &mut memo.knowledge, *value, find) {
                return read(&kept);
            }
            known.one_of.extend(as_division(bounds, *value));
        }
        Term::Nonlinear(op, both) => {
            let nonnegative = |sum: &Sum| bounds.search(sum.clone(), 0) >= Some(0);
            match (op, both.1.as_const()) {
                (AffineOp::FloorDiv, Some(divisor @ 1..)) => {
                    let mut spare = Sum::combination(&it(), divisor, &both.0, -1);
                    spare.constant = spare.constant.wrapping_add(divisor - 1);
                    known.nonnegative.push(spare);
                    known.nonnegative.push(Sum::combination(&it(), -divisor, &both.0, 1));
                }
                (AffineOp::Mod, _) => known.nonnegative.extend([both.1.clone() - it() - 1, it()]),
                _ if nonnegative(&both.0) && nonnegative(&both.1) => known.nonnegative.push(it()),
                _ => {}
            }
        }
    }
    read(&known)
}

/// What holds wherever `value` is defined.
fn about_value(ir: &Ir, value: Value, it: Sum) -> Option<Knowledge> {
    if let Some(axis) = Axis::of(ir, value) {
        return Some(Knowledge { nonnegative: about_induction(ir, &axis, &it), one_of: vec![] });
    }
    let op = ir.defining_op(value).filter(|_| ir.ty(value).is_index())?;
    let operands = || ir.operands(op).iter().map(|&operand| sum(ir, operand)).collect::<Vec<_>>();
    let (one_of, sign) = match ir.def(op) {
        _ if let Some(min) = ir.cast::<affine::Min>(op) => (of_map(ir, &min.applied(ir)), 1),
        _ if let Some(max) = ir.cast::<affine::Max>(op) => (of_map(ir, &max.applied(ir)), -1),
        _ if ir.is::<linalg::Index>(op) => {
            return Some(Knowledge { nonnegative: smallvec![it], one_of: vec![] });
        }
        def if *def == arith::MINSI => (operands(), 1),
        def if *def == arith::MAXSI => (operands(), -1),
        _ => return None,
    };
    let nonnegative = one_of.iter().map(|case| Sum::combination(case, sign, &it, -sign)).collect();
    Some(Knowledge { nonnegative, one_of })
}

/// `arith`'s divisions agree with `affine`'s where neither side is negative.
fn as_division(bounds: &Bounds, value: Value) -> Option<Sum> {
    let ir = bounds.ir;
    let op = ir.defining_op(value).filter(|_| ir.ty(value).is_index())?;
    let kind = match ir.def(op) {
        def if *def == arith::DIVSI || *def == arith::DIVUI => AffineOp::FloorDiv,
        def if *def == arith::REMSI || *def == arith::REMUI => AffineOp::Mod,
        _ => return None,
    };
    let [left, right] = [0, 1].map(|side| sum(ir, ir.operands(op)[side]));
    let agree = right.as_const() > Some(0) && bounds.search(left.clone(), 0) >= Some(0);
    agree.then(|| binary(kind, left, right))
}

fn about_induction(ir: &Ir, axis: &Axis, it: &Sum) -> SmallVec<[Sum; 3]> {
    let (starts, mut known) = (of_map(ir, &axis.lower), SmallVec::new());
    starts.iter().for_each(|start| known.push(it.above(start, 0)));
    for end in of_map(ir, &axis.upper) {
        if let ([start], Some(step @ 2..)) = (&starts[..], axis.step.as_static()) {
            let steps = binary(AffineOp::FloorDiv, end.above(start, 1), step.into());
            known.push(Sum::combination(start, 1, &steps, step).above(it, 0));
        }
        known.push(end.above(it, 1));
    }
    known
}

/// Sums that are not negative whenever `op` runs.
pub(super) fn around(ir: &Ir, op: Op) -> SmallVec<[Facts; 4]> {
    let mut facts = SmallVec::new();
    for block in ir.ancestry(op).take(ENCLOSING_OPS).map_while(|inner| ir.block_of(inner)) {
        let Some(owner) = ir.block_owner(block).filter(|&op| !ir.has(op, Traits::ISOLATED)) else {
            break;
        };
        facts.push(remembered(ir, |memo| &mut memo.inside, block, || inside(ir, owner, block)));
    }
    facts
}

fn inside(ir: &Ir, owner: Op, block: Block) -> Facts {
    let mut facts = vec![];
    if let Some(branch) = ir.cast::<scf::If>(owner) {
        let taken = block == branch.then_block(ir);
        condition(ir, branch.condition(ir), taken, CONDITION_DEPTH, &mut facts);
    }
    for axis in ir.cast::<Loop>(owner).and_then(|owner| owner.axes(ir)).unwrap_or_default() {
        let starts = of_map(ir, &axis.lower);
        for end in of_map(ir, &axis.upper) {
            facts.extend(starts.iter().map(|start| end.above(start, 1)));
        }
    }
    facts.into()
}

fn condition(ir: &Ir, value: Value, holds: bool, depth: u32, facts: &mut Vec<Sum>) -> Option<()> {
    let op = ir.defining_op(value)?;
    if *ir.def(op) == *if holds { &arith::ANDI } else { &arith::ORI } {
        for &part in ir.operands(op) {
            condition(ir, part, holds, depth.checked_sub(1)?, facts);
        }
    }
    let compare = ir.cast::<arith::CmpI>(op).filter(|compare| ir.ty(compare.lhs(ir)).is_index())?;
    let (left, right) = (sum(ir, compare.lhs(ir)), sum(ir, compare.rhs(ir)));
    left.constant.checked_sub(right.constant).filter(|gap| gap.unsigned_abs() < 1 << 62)?;
    let excess = left - right;
    match (compare.predicate(ir), holds) {
        (CmpIPredicate::Sge, true) | (CmpIPredicate::Slt, false) => facts.push(excess),
        (CmpIPredicate::Sgt, true) | (CmpIPredicate::Sle, false) => facts.push(excess - 1),
        (CmpIPredicate::Sle, true) | (CmpIPredicate::Sgt, false) => facts.push(excess * -1),
        (CmpIPredicate::Slt, true) | (CmpIPredicate::Sge, false) => facts.push(excess * -1 - 1),
        (CmpIPredicate::Eq, true) | (CmpIPredicate::Ne, false) => {
            facts.extend([excess.clone(), excess * -1]);
        }
        _ => {}
    }
    Some(())
}
