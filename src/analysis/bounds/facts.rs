//! What ops say about the indices that they define, and about the code inside them.

use super::term::{binary, of_map, sum};
use super::{Bounds, Sum, Term};
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::scf::{self, Axis, Loop};
use crate::dialects::{affine, linalg};
use crate::ir::{AffineOp, Ir, Op, Traits, Value};

/// How many `and`s and `or`s of one condition are taken apart.
const CONDITION_DEPTH: u32 = 4;

/// What is known about one term.
#[derive(Default)]
pub(super) struct Knowledge {
    /// Sums that mention the term and are not negative.
    pub nonnegative: Vec<Sum>,
    /// If there are any, the term equals one of these.
    pub one_of: Vec<Sum>,
}

impl From<Vec<Sum>> for Knowledge {
    fn from(nonnegative: Vec<Sum>) -> Self {
        Self { nonnegative, one_of: vec![] }
    }
}

pub(super) fn about(bounds: &Bounds, term: &Term) -> Knowledge {
    let it = Sum::atom(term.clone());
    match term {
        Term::Vscale => vec![it - 1].into(),
        Term::Dim(..) => vec![it].into(),
        Term::Value(value) => about_value(bounds, *value, it).unwrap_or_default(),
        Term::Nonlinear(op, both) => {
            let (left, right) = (both.0.clone(), both.1.clone());
            let nonnegative = |sum| bounds.search(sum, 0) >= Some(0);
            match (op, right.as_const()) {
                (AffineOp::FloorDiv, Some(divisor @ 1..)) => {
                    let remainder = left - it * divisor;
                    vec![Sum::from(divisor - 1) - remainder.clone(), remainder].into()
                }
                (AffineOp::Mod, _) => vec![right - it.clone() - 1, it].into(),
                _ if nonnegative(&both.0) && nonnegative(&both.1) => vec![it].into(),
                _ => Knowledge::default(),
            }
        }
    }
}

fn about_value(bounds: &Bounds, value: Value, it: Sum) -> Option<Knowledge> {
    let ir = bounds.ir;
    if let Some(axis) = Axis::of(ir, value) {
        return Some(about_induction(ir, &axis, &it).into());
    }
    let op = ir.defining_op(value).filter(|_| ir.ty(value).is_index())?;
    let operands = || ir.operands(op).iter().map(|&operand| sum(ir, operand)).collect::<Vec<_>>();
    let (one_of, sign) = match ir.def(op) {
        _ if let Some(min) = ir.cast::<affine::Min>(op) => (of_map(ir, &min.applied(ir)), 1),
        _ if let Some(max) = ir.cast::<affine::Max>(op) => (of_map(ir, &max.applied(ir)), -1),
        _ if ir.is::<linalg::Index>(op) => return Some(vec![it].into()),
        def if *def == arith::MINSI => (operands(), 1),
        def if *def == arith::MAXSI => (operands(), -1),
        def => {
            let [left, right] = operands().try_into().ok()?;
            let op = match def {
                _ if *def == arith::DIVSI || *def == arith::DIVUI => AffineOp::FloorDiv,
                _ if *def == arith::REMSI || *def == arith::REMUI => AffineOp::Mod,
                _ => return None,
            };
            let agree = right.as_const() > Some(0) && bounds.search(&left, 0) >= Some(0);
            return agree
                .then(|| Knowledge { nonnegative: vec![], one_of: vec![binary(op, left, right)] });
        }
    };
    let nonnegative = one_of.iter().map(|case| (case.clone() - it.clone()) * sign).collect();
    Some(Knowledge { nonnegative, one_of })
}

fn about_induction(ir: &Ir, axis: &Axis, it: &Sum) -> Vec<Sum> {
    let starts = of_map(ir, &axis.lower);
    let mut known: Vec<Sum> = starts.iter().map(|start| it.clone() - start.clone()).collect();
    for end in of_map(ir, &axis.upper) {
        if let ([start], Some(step @ 2..)) = (&starts[..], axis.step.as_static()) {
            let steps = binary(AffineOp::FloorDiv, end.clone() - start.clone() - 1, step.into());
            known.push(start.clone() + steps * step - it.clone());
        }
        known.push(end - it.clone() - 1);
    }
    known
}

/// Sums that are not negative whenever `op` runs.
pub(super) fn around(ir: &Ir, op: Op) -> Vec<Sum> {
    let mut facts = vec![];
    for inner in ir.ancestry(op) {
        let Some(outer) = ir.parent(inner).filter(|&op| !ir.has(op, Traits::ISOLATED)) else {
            break;
        };
        if let Some(branch) = ir.cast::<scf::If>(outer) {
            let taken = ir.block_of(inner) == Some(branch.then_block(ir));
            condition(ir, branch.condition(ir), taken, CONDITION_DEPTH, &mut facts);
        }
        for axis in ir.cast::<Loop>(outer).and_then(|outer| outer.axes(ir)).unwrap_or_default() {
            let starts = of_map(ir, &axis.lower);
            for end in of_map(ir, &axis.upper) {
                facts.extend(starts.iter().map(|start| end.clone() - start.clone() - 1));
            }
        }
    }
    facts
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
