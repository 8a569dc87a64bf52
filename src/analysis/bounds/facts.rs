//! What ops say about the indices that they define, and about the code inside them.

use std::sync::Arc;

use smallvec::SmallVec;

use super::term::{binary, is_count, of_map, sum};
use super::{Sum, Term, remembered};
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::scf::{self, Axis, Loop};
use crate::dialects::{affine, linalg};
use crate::ir::{AffineOp, Block, Ir, Op, Traits, Value};

/// How many `and`s and `or`s of one condition are taken apart.
const CONDITION_DEPTH: u32 = 4;

/// How many of the ops around a place are looked at, which keeps deep nests linear.
const ENCLOSING_OPS: usize = 24;

#[derive(Default)]
pub(super) struct Facts {
    pub nonnegative: SmallVec<[Sum; 3]>,
    /// In each list, at least one sum is not negative.
    pub choices: Vec<Vec<Sum>>,
    /// A sum that is a multiple of a number.
    pub multiple: Option<(Sum, i64)>,
}

/// What holds at some place.
pub(super) type Context = SmallVec<[Arc<Facts>; 4]>;

impl Facts {
    pub fn all(nonnegative: impl IntoIterator<Item = Sum>) -> Self {
        Self { nonnegative: nonnegative.into_iter().collect(), ..Self::default() }
    }

    /// Adds that all of `sums` are not negative if the condition `holds`, and else that one is.
    fn add_condition(&mut self, sums: Vec<Sum>, holds: bool) {
        match holds {
            true => self.nonnegative.extend(sums),
            false if sums.len() == 1 => self.nonnegative.extend(sums.iter().map(negative)),
            false => self.choices.push(sums.iter().map(negative).collect()),
        }
    }
}

/// A sum that is not negative just where `sum` is.
pub(super) fn negative(sum: &Sum) -> Sum {
    sum.clone() * -1 - 1
}

/// What holds wherever `term` has a value.
pub(super) fn about(ir: &Ir, term: &Term) -> Option<Arc<Facts>> {
    let it = || Sum::atom(term.clone());
    Some(Arc::new(match term {
        Term::Vscale => Facts::all([it() - 1]),
        Term::Dim(..) => Facts::all([it()]),
        Term::Value(value) => {
            let find = || about_value(ir, *value, it()).map(Arc::new);
            return remembered(ir, |memo| &mut memo.about, *value, find);
        }
        Term::Nonlinear(op, both) => match (op, both.1.as_const()) {
            (AffineOp::FloorDiv, Some(divisor @ 1..)) => {
                let remainder = Sum::combination(&both.0, 1, &it(), -divisor);
                Facts::all([negative(&remainder) + divisor, remainder])
            }
            (AffineOp::Mod, _) => Facts::all([both.1.above(&it(), 1), it()]),
            (AffineOp::Mul, _) if may_wrap(ir, &it()) => return None,
            _ => {
                let cases = vec![negative(&both.0), negative(&both.1), it()];
                Facts { choices: vec![cases], ..Facts::default() }
            }
        },
    }))
}

/// Whether `product` holds a number that may be anything, or is a high power of loop counters.
fn may_wrap(ir: &Ir, product: &Sum) -> bool {
    fn degree(sum: &Sum) -> u32 {
        let of_term = |(term, _): &(Term, i64)| match term {
            Term::Nonlinear(AffineOp::Mul, both) => degree(&both.0) + degree(&both.1),
            Term::Nonlinear(_, both) => degree(&both.0),
            Term::Value(_) => 1,
            Term::Dim(..) | Term::Vscale => 0,
        };
        sum.terms().iter().map(of_term).max().unwrap_or(0)
    }
    !is_count(ir, product) || degree(product) > 2
}

fn about_value(ir: &Ir, value: Value, it: Sum) -> Option<Facts> {
    if let Some(axis) = Axis::of(ir, value) {
        return Some(about_induction(ir, &axis, &it));
    }
    let op = ir.defining_op(value).filter(|_| ir.ty(value).is_index())?;
    let operands = || ir.operands(op).iter().map(|&operand| sum(ir, operand)).collect::<Vec<_>>();
    let (cases, sign) = match ir.def(op) {
        _ if let Some(min) = ir.cast::<affine::Min>(op) => (of_map(ir, &min.applied(ir)), 1),
        _ if let Some(max) = ir.cast::<affine::Max>(op) => (of_map(ir, &max.applied(ir)), -1),
        _ if let Some(index) = ir.cast::<linalg::Index>(op) => {
            let owner = ir.ancestry(op).find_map(|outer| ir.cast::<linalg::Structured>(outer));
            let size = owner
                .and_then(|owner| owner.static_loop_sizes(ir).get(index.position(ir)).copied());
            let room = size.filter(|&size| size > 0).map(|size| negative(&it) + size);
            return Some(Facts::all(room.into_iter().chain([it])));
        }
        def if *def == arith::MINSI => (operands(), 1),
        def if *def == arith::MAXSI => (operands(), -1),
        def if *def == arith::DIVSI || *def == arith::DIVUI => {
            return about_division(AffineOp::FloorDiv, &operands(), &it);
        }
        def if *def == arith::REMSI || *def == arith::REMUI => {
            return about_division(AffineOp::Mod, &operands(), &it);
        }
        _ => return None,
    };
    let gaps = |sign: i64| {
        let it = &it;
        cases.iter().map(move |case| Sum::combination(case, sign, it, -sign))
    };
    Some(Facts { choices: vec![gaps(-sign).collect()], ..Facts::all(gaps(sign)) })
}

/// `arith`'s divisions agree with `affine`'s where neither side is negative.
fn about_division(kind: AffineOp, operands: &[Sum], it: &Sum) -> Option<Facts> {
    let [left, right] = operands else { return None };
    right.as_const().filter(|&divisor| divisor > 0)?;
    let exact = binary(kind, left.clone(), right.clone());
    let choices = [exact.above(it, 0), it.above(&exact, 0)].map(|gap| vec![negative(left), gap]);
    Some(Facts { choices: choices.into(), ..Facts::default() })
}

fn about_induction(ir: &Ir, axis: &Axis, it: &Sum) -> Facts {
    let starts = of_map(ir, &axis.lower);
    let mut facts = Facts::all(starts.iter().map(|start| it.above(start, 0)));
    let stride = match (&starts[..], axis.step.as_static()) {
        ([start], Some(step @ 2..)) => Some((start, step)),
        _ => None,
    };
    facts.multiple = stride.map(|(start, step)| (it.above(start, 0), step));
    for end in of_map(ir, &axis.upper) {
        if let Some((start, step)) = stride {
            let steps = binary(AffineOp::FloorDiv, end.above(start, 1), step.into());
            facts.nonnegative.push(Sum::combination(start, 1, &steps, step).above(it, 0));
        }
        facts.nonnegative.push(end.above(it, 1));
    }
    facts
}

/// What holds whenever `op` runs.
pub(super) fn around(ir: &Ir, op: Op) -> Context {
    let mut context = Context::new();
    for block in ir.ancestry(op).take(ENCLOSING_OPS).map_while(|inner| ir.block_of(inner)) {
        let Some(owner) = ir.block_owner(block).filter(|&op| !ir.has(op, Traits::ISOLATED)) else {
            break;
        };
        let find = || Arc::new(inside(ir, owner, block));
        context.push(remembered(ir, |memo| &mut memo.inside, block, find));
    }
    context
}

fn inside(ir: &Ir, owner: Op, block: Block) -> Facts {
    let mut facts = Facts::default();
    if let Some(branch) = ir.cast::<scf::If>(owner) {
        let holds = block == branch.then_block(ir);
        condition(ir, branch.condition(ir), holds, CONDITION_DEPTH, &mut facts);
    } else if let Some(branch) = ir.cast::<affine::If>(owner) {
        facts.add_condition(constraints(ir, branch), block == ir.body(branch));
    }
    for axis in ir.cast::<Loop>(owner).and_then(|owner| owner.axes(ir)).unwrap_or_default() {
        let starts = of_map(ir, &axis.lower);
        for end in of_map(ir, &axis.upper) {
            facts.nonnegative.extend(starts.iter().map(|start| end.above(start, 1)));
        }
    }
    facts.nonnegative.retain(|fact| fact.as_const().is_none_or(|known| known < 0));
    facts
}

fn condition(ir: &Ir, value: Value, holds: bool, depth: u32, facts: &mut Facts) {
    let splits = if holds { &arith::ANDI } else { &arith::ORI };
    match ir.defining_op(value) {
        Some(op) if ir.def(op) == splits && depth > 0 => {
            ir.operands(op).iter().for_each(|&part| condition(ir, part, holds, depth - 1, facts));
        }
        _ if let Some((sums, is_direct)) = test(ir, value, depth) => {
            facts.add_condition(sums, holds == is_direct);
        }
        _ => {}
    }
}

/// Sums that are all not negative just when the `if` takes its first branch, or, with `false`, its
/// second.
pub fn branch_condition(ir: &Ir, branch: Op) -> Option<(Vec<Sum>, bool)> {
    match ir.cast::<affine::If>(branch) {
        Some(branch) => Some((constraints(ir, branch), true)),
        None => test(ir, ir.cast::<scf::If>(branch)?.condition(ir), CONDITION_DEPTH),
    }
}

fn constraints(ir: &Ir, branch: affine::If) -> Vec<Sum> {
    let mut sums = of_map(ir, &branch.constraints(ir));
    for (at, &is_zero) in branch.condition(ir).equalities.iter().enumerate() {
        if is_zero {
            sums.push(sums[at].clone() * -1);
        }
    }
    sums
}

/// As [`branch_condition`], for an `i1`.
fn test(ir: &Ir, value: Value, depth: u32) -> Option<(Vec<Sum>, bool)> {
    let op = ir.defining_op(value)?;
    if *ir.def(op) == arith::ANDI {
        let part = |&part| test(ir, part, depth.checked_sub(1)?).filter(|it| it.1).map(|it| it.0);
        let parts: Option<Vec<_>> = ir.operands(op).iter().map(part).collect();
        return Some((parts?.concat(), true));
    }
    let compare = ir.cast::<arith::CmpI>(op).filter(|compare| ir.ty(compare.lhs(ir)).is_index())?;
    let (left, right) = (sum(ir, compare.lhs(ir)), sum(ir, compare.rhs(ir)));
    left.constant.checked_sub(right.constant).filter(|gap| gap.unsigned_abs() < 1 << 62)?;
    let excess = left - right;
    Some(match compare.predicate(ir) {
        CmpIPredicate::Sge => (vec![excess], true),
        CmpIPredicate::Sgt => (vec![excess - 1], true),
        CmpIPredicate::Sle => (vec![excess * -1], true),
        CmpIPredicate::Slt => (vec![negative(&excess)], true),
        CmpIPredicate::Eq => (vec![excess.clone(), excess * -1], true),
        CmpIPredicate::Ne => (vec![excess.clone(), excess * -1], false),
        _ => return None,
    })
}
