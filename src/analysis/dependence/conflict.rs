//! The constraints under which two runs of two accesses touch one element.

use std::ops::RangeInclusive;

use super::access::{Access, Span};
use super::flat;
use crate::analysis::bounds::{self, Model, Row, Side, Sum, Term};
use crate::dialects::scf::Axis;
use crate::ir::{DYNAMIC, Ir, Op, Value};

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

#[derive(Clone)]
pub struct Conflict<'a> {
    ir: &'a Ir,
    model: Model<'a>,
    /// Whether the constraints say all that there is to say about the two places.
    pub is_exact: bool,
}

impl<'a> Conflict<'a> {
    /// Values defined outside `scopes` are the same for both accesses.
    pub fn between(ir: &'a Ir, scopes: &[Op], first: &Access, second: &Access) -> Self {
        let is_exact = first.is_exact && second.is_exact && first.root == second.root;
        let mut conflict = Self { ir, model: Model::of_two_runs(ir, scopes), is_exact };
        if first.root == second.root && (first.by_address || second.by_address) {
            conflict.is_exact &= conflict.equate_addresses(first, second).is_some();
        } else if first.root == second.root {
            conflict.equate_subscripts(scopes, first, second);
        }
        conflict.model.require_runs(first.op, Side::First);
        conflict.model.require_runs(second.op, Side::Second);
        conflict.model.gather();
        conflict
    }

    /// Whether the accesses may meet when their iterations are `gaps` apart.
    pub fn is_possible(&self, gaps: &[Gap]) -> bool {
        self.narrowed(gaps).model.is_possible()
    }

    /// The least that `second`, at the second access, can exceed `first` at the first by.
    pub fn least_excess(&self, gaps: &[Gap], first: &Sum, second: &Sum) -> Option<i64> {
        let mut model = self.narrowed(gaps).model;
        let excess = model.row(second, Side::Second) - model.row(first, Side::First);
        model.least(&excess, i64::MAX)
    }

    /// Whether the time of the second access may come before that of the first, lexicographically.
    pub fn may_overtake(&self, gaps: &[Gap], first: &[Sum], second: &[Sum]) -> bool {
        let mut model = self.narrowed(gaps).model;
        first.iter().zip(second).any(|(first, second)| {
            let lead = model.row(first, Side::First) - model.row(second, Side::Second);
            let mut ahead = model.clone();
            ahead.require_nonnegative(lead.clone() - 1);
            model.require_zero(lead);
            ahead.is_possible()
        })
    }

    fn narrowed(&self, gaps: &[Gap]) -> Self {
        let mut narrowed = self.clone();
        gaps.iter().for_each(|gap| narrowed.add_gap(gap));
        narrowed
    }

    fn add_gap(&mut self, gap: &Gap) {
        let Some(axis) = Axis::of(self.ir, gap.induction) else { return };
        let (model, induction) = (&mut self.model, Sum::atom(Term::Value(gap.induction)));
        let distance = model.row(&induction, Side::Second) - model.row(&induction, Side::First);
        if gap.steps == (0..=0) {
            return model.require_zero(distance);
        }
        let step = model.row(&bounds::sum(self.ir, axis.step), Side::First);
        model.require_nonnegative(step.clone() - 1);
        for (end, sign) in [(*gap.steps.start(), 1), (*gap.steps.end(), -1)] {
            if end != i64::MIN && end != i64::MAX {
                model.require_nonnegative(distance.clone().plus_multiple(&step, -end) * sign);
            }
        }
    }

    fn equate_subscripts(&mut self, scopes: &[Op], first: &Access, second: &Access) {
        for spans in first.spans.iter().zip(&second.spans) {
            let (Some(left), Some(right)) = spans else {
                self.is_exact = false;
                continue;
            };
            let places = [(first.op, left.clone()), (second.op, right.clone())];
            for [left, right] in flat::dims(self.ir, scopes, places) {
                let gap = self.position(&left, Side::First) - self.position(&right, Side::Second);
                self.model.require_zero(gap);
            }
        }
    }

    /// `None` unless all strides and spans are known.
    fn equate_addresses(&mut self, first: &Access, second: &Access) -> Option<()> {
        let strides = self.ir.ty(first.root).strided()?.strides;
        let mut gap = Row::constant(0);
        for ((left, right), stride) in first.spans.iter().zip(&second.spans).zip(strides) {
            (stride != DYNAMIC).then_some(())?;
            let left = self.position(left.as_ref()?, Side::First);
            let right = self.position(right.as_ref()?, Side::Second);
            gap = gap.plus_multiple(&(left - right), stride);
        }
        self.model.require_zero(gap);
        Some(())
    }

    fn position(&mut self, span: &Span, side: Side) -> Row {
        let start = self.model.row(&span.start, side);
        if span.is_point() {
            return start;
        }
        let lane = self.model.fresh();
        for count in &span.counts {
            let count = self.model.row(count, side);
            self.model.require_nonnegative(count - lane.clone() - 1);
        }
        self.model.require_nonnegative(lane.clone());
        start + lane * span.stride
    }
}
