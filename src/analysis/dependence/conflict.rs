//! The constraints under which two runs of two accesses touch one element.

use std::ops::RangeInclusive;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::access::{Access, Span};
use super::system::System;
use crate::analysis::bounds::{self, Sum, Term};
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::scf::{Axis, Loop};
use crate::ir::{AffineOp, Atom, Ir, Linear, Op, Traits, Value};

/// What is known is gathered about this many values at most.
const MOST_VALUES: usize = 64;

/// How many steps of a loop the second access is ahead of the first. The ends of `i64` are open.
#[derive(Clone)]
pub struct Gap {
    pub induction: Value,
    pub steps: RangeInclusive<i64>,
}

impl Gap {
    pub fn same(induction: Value) -> Self {
        Self { induction, steps: 0..=0 }
    }

    pub fn later(induction: Value) -> Self {
        Self { induction, steps: 1..=i64::MAX }
    }

    pub fn earlier(induction: Value) -> Self {
        Self { induction, steps: i64::MIN..=-1 }
    }
}

/// Which run of the loop's body a variable belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Side {
    Both,
    First,
    Second,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Variable {
    Term(Term, Side),
    /// The number of steps that an induction variable has taken.
    Trips(Value, Side),
    /// The position within the span of a dim.
    Lane(usize, Side),
    Nonlinear(AffineOp, Arc<(Row, Row)>),
}

type Row = Linear<Variable>;

impl Atom for Variable {
    fn nonlinear(op: AffineOp, left: Row, right: Row) -> Self {
        Self::Nonlinear(op, Arc::new((left, right)))
    }
}

#[derive(Clone)]
pub struct Conflict<'a> {
    ir: &'a Ir,
    /// Values defined outside this op are the same for both sides.
    scope: Op,
    system: System<Variable>,
    described: FxHashSet<Variable>,
    /// Whether the constraints say all that there is to say about the two accesses.
    pub is_exact: bool,
}

impl<'a> Conflict<'a> {
    pub fn between(ir: &'a Ir, scope: Op, first: &Access, second: &Access) -> Self {
        let system = System { zero: vec![], nonnegative: vec![] };
        let is_exact = first.is_exact && second.is_exact && first.root == second.root;
        let mut conflict = Self { ir, scope, system, described: FxHashSet::default(), is_exact };
        let dims = first.spans.iter().zip(&second.spans).filter(|_| first.root == second.root);
        for (dim, spans) in dims.enumerate() {
            let (Some(left), Some(right)) = spans else {
                conflict.is_exact = false;
                continue;
            };
            let left = conflict.position(left, dim, Side::First);
            let right = conflict.position(right, dim, Side::Second);
            conflict.system.zero.push(left - right);
        }
        conflict.add_conditions(first.op, Side::First);
        conflict.add_conditions(second.op, Side::Second);
        conflict
    }

    /// Whether the accesses may meet when their iterations are `gaps` apart.
    pub fn is_possible(&self, gaps: &[Gap]) -> bool {
        let mut narrowed = self.clone();
        gaps.iter().for_each(|gap| narrowed.add_gap(gap));
        narrowed.system.may_hold()
    }

    fn add_gap(&mut self, gap: &Gap) {
        let Some(axis) = Axis::of(self.ir, gap.induction) else { return };
        let induction = Sum::atom(Term::Value(gap.induction));
        let distance = self.row(&induction, Side::Second) - self.row(&induction, Side::First);
        if gap.steps == (0..=0) {
            return self.system.zero.push(distance);
        }
        let step = self.row(&bounds::sum(self.ir, axis.step), Side::First);
        self.system.nonnegative.push(step.clone() - 1);
        for (end, sign) in [(*gap.steps.start(), 1), (*gap.steps.end(), -1)] {
            if end != i64::MIN && end != i64::MAX {
                self.system.nonnegative.push(distance.clone().plus_multiple(&step, -end) * sign);
            }
        }
    }

    fn position(&mut self, span: &Span, dim: usize, side: Side) -> Row {
        let start = self.row(&span.start, side);
        if span.is_point() {
            return start;
        }
        let lane = Row::atom(Variable::Lane(dim, side));
        for count in &span.counts {
            let count = self.row(count, side);
            self.system.nonnegative.push(count - lane.clone() - 1);
        }
        self.system.nonnegative.push(lane.clone());
        start + lane * span.stride
    }

    /// Adds what the `affine.if`s around `op` say.
    fn add_conditions(&mut self, op: Op, side: Side) {
        let (ir, scope) = (self.ir, self.scope);
        for inner in ir.ancestry(op).take_while(|&inner| inner != scope) {
            let Some(outer) = ir.parent(inner).filter(|&outer| !ir.is::<Loop>(outer)) else {
                continue;
            };
            match ir.cast::<affine::If>(outer) {
                Some(branch) if ir.block_of(inner) == Some(ir.body(branch)) => {
                    let rows = self.rows(&branch.constraints(ir), side);
                    for (row, &is_zero) in rows.into_iter().zip(&*branch.condition(ir).equalities) {
                        let System { zero, nonnegative } = &mut self.system;
                        if is_zero { zero } else { nonnegative }.push(row);
                    }
                }
                _ => self.is_exact &= ir.has(outer, Traits::TERMINATOR),
            }
        }
    }

    fn rows(&mut self, applied: &AppliedMap, side: Side) -> Vec<Row> {
        bounds::of_map(self.ir, applied).iter().map(|sum| self.row(sum, side)).collect()
    }

    fn row(&mut self, sum: &Sum, side: Side) -> Row {
        sum.terms().iter().fold(Row::constant(sum.constant), |row, (term, factor)| {
            row.plus_multiple(&self.term(term, side), *factor)
        })
    }

    fn term(&mut self, term: &Term, side: Side) -> Row {
        let variable = match *term {
            Term::Nonlinear(op, ref both) => {
                Variable::nonlinear(op, self.row(&both.0, side), self.row(&both.1, side))
            }
            Term::Value(value) | Term::Dim(value, _)
                if self.ir.is_defined_in(value, self.scope) =>
            {
                Variable::Term(term.clone(), side)
            }
            _ => Variable::Term(term.clone(), Side::Both),
        };
        if self.described.len() >= MOST_VALUES {
            self.is_exact = false;
        } else if self.described.insert(variable.clone()) {
            self.describe(&variable);
        }
        Row::atom(variable)
    }

    /// Adds what is known about a variable.
    fn describe(&mut self, variable: &Variable) {
        let (ir, it) = (self.ir, Row::atom(variable.clone()));
        match *variable {
            Variable::Nonlinear(AffineOp::FloorDiv, ref both)
                if let Some(divisor @ 1..) = both.1.as_const() =>
            {
                let remainder = both.0.clone() - it * divisor;
                self.system.nonnegative.extend([remainder.clone() * -1 + (divisor - 1), remainder]);
            }
            Variable::Term(Term::Value(value), side) if let Some(axis) = Axis::of(ir, value) => {
                let starts = self.add_bounds(&it, &axis.lower, side, 1, 0);
                self.add_bounds(&it, &axis.upper, side, -1, 1);
                if let ([start], Some(step @ 2..)) = (&starts[..], axis.step.as_static()) {
                    let trips = Row::atom(Variable::Trips(value, side));
                    self.system.zero.push(start.clone() + trips * step - it);
                }
            }
            Variable::Term(Term::Value(value), side) => match ir.defining_op(value) {
                Some(op) if let Some(min) = ir.cast::<affine::Min>(op) => {
                    self.add_bounds(&it, &min.applied(ir), side, -1, 0);
                }
                Some(op) if let Some(max) = ir.cast::<affine::Max>(op) => {
                    self.add_bounds(&it, &max.applied(ir), side, 1, 0);
                    self.is_exact &= side == Side::Both;
                }
                _ => self.is_exact &= side == Side::Both,
            },
            Variable::Term(_, side) => {
                self.system.nonnegative.push(it);
                self.is_exact &= side == Side::Both;
            }
            _ => self.is_exact = false,
        }
    }

    /// Puts `it` at least `margin` above (`sign` 1) or below (-1) each bound, and returns those.
    fn add_bounds(
        &mut self,
        it: &Row,
        bounds: &AppliedMap,
        side: Side,
        sign: i64,
        margin: i64,
    ) -> Vec<Row> {
        let rows = self.rows(bounds, side);
        let gaps = rows.iter().map(|bound| (it.clone() - bound.clone()) * sign - margin);
        self.system.nonnegative.extend(gaps);
        rows
    }
}
