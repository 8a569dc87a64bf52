//! The values that a loop counts through.

use crate::analysis::bounds::{self, Bounds, Sum, is_multiple};
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap, Extremum};
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::scf::{self, Axis, Loop};
use crate::ir::{AffineExpr, AffineOp, Builder, Ir, Mixed, Op, Value, ValueMap, Values};

/// From the largest result of `lower`, by `step`, to below the smallest result of `upper`.
#[derive(Clone)]
pub struct Range {
    pub lower: AppliedMap,
    pub upper: AppliedMap,
    pub step: Mixed,
}

impl From<Axis> for Range {
    fn from(Axis { lower, upper, step, .. }: Axis) -> Self {
        Self { lower, upper, step }
    }
}

impl Range {
    /// The same range in another copy of the code.
    pub(super) fn renamed(&self, copies: &ValueMap) -> Self {
        let [lower, upper] = [&self.lower, &self.upper]
            .map(|bound| AppliedMap::new(bound.map.clone(), &copies.get_all(&bound.operands)));
        let step = self.step.as_value().map_or(self.step, |step| copies.get(step).into());
        Self { lower, upper, step }
    }

    /// Each upper bound less each lower one. The smallest of these is the length.
    fn lengths(&self, ir: &Ir) -> Vec<Sum> {
        let (starts, ends) = (bounds::of_map(ir, &self.lower), bounds::of_map(ir, &self.upper));
        let mut lengths = Vec::with_capacity(starts.len() * ends.len());
        ends.iter().for_each(|end| lengths.extend(starts.iter().map(|start| gap(start, end))));
        lengths
    }

    /// Whether the length is surely at least `least` when `place` runs.
    pub fn is_at_least(&self, ir: &Ir, place: Op, least: i64) -> bool {
        let bounds = Bounds::at(ir, place);
        self.lengths(ir).iter().all(|length| bounds.at_most(&least.into(), length))
    }

    /// Whether there are surely no more than `trips` trips when `place` runs.
    pub fn has_at_most(&self, ir: &Ir, place: Op, trips: i64) -> bool {
        let (bounds, covered) = (Bounds::at(ir, place), bounds::sum(ir, self.step) * trips);
        self.lengths(ir).iter().any(|length| bounds.at_most(length, &covered))
    }

    /// The fewest and the most trips that there can be when `place` runs.
    pub fn trips(&self, ir: &Ir, place: Op) -> Option<(i64, i64)> {
        let (bounds, lengths) = (Bounds::at(ir, place), self.lengths(ir));
        let step = self.step.as_static().filter(|&step| step > 0)?;
        let trips = |length: i64| AffineOp::CeilDiv.apply(length.max(0), step);
        let most = lengths.iter().filter_map(|length| bounds.upper(length)).min()?;
        let least = lengths.iter().map(|length| bounds.lower(length).unwrap_or(0)).min()?;
        Some((trips(least.min(most))?, trips(most)?))
    }

    /// Whether the trips surely come in whole groups of `group`.
    pub fn comes_in_groups(&self, ir: &Ir, group: i64) -> bool {
        let Some(step) = self.step.as_static() else { return group == 1 };
        self.lengths(ir).iter().all(|length| match length.as_const() {
            Some(known) => {
                AffineOp::CeilDiv.apply(known.max(0), step).is_some_and(|n| n % group == 0)
            }
            None => group == 1 || is_multiple(ir, length, step.saturating_mul(group)),
        })
    }

    /// Whether the last step surely ends at the upper bound.
    pub fn has_whole_steps(&self, ir: &Ir) -> bool {
        let is_whole = |length: &Sum| {
            *length == bounds::sum(ir, self.step)
                || self.step.as_static().is_some_and(|step| is_multiple(ir, length, step))
        };
        self.lengths(ir).iter().all(is_whole)
    }

    pub fn start(&self, b: &mut Builder) -> Mixed {
        self.lower.build_extremum(b, Extremum::Max)
    }

    pub fn end(&self, b: &mut Builder) -> Mixed {
        self.upper.build_extremum(b, Extremum::Min)
    }

    /// The index of the last trip, if there is one.
    pub(super) fn last(&self, b: &mut Builder) -> Sum {
        let [start, end, step] =
            [self.start(b), self.end(b), self.step].map(|it| bounds::sum(b, it));
        let steps = Sum::binary(AffineOp::FloorDiv, end.above(&start, 1), step.clone());
        start + Sum::binary(AffineOp::Mul, steps, step)
    }

    /// Builds the test that `index` is below the upper bound.
    pub fn reaches(&self, b: &mut Builder, index: Mixed) -> Value {
        let end = self.end(b);

        arith::compare(b, index, CmpIPredicate::Slt, end)
    }

    /// Builds the test that there is a trip.
    pub fn has_trips(&self, b: &mut Builder) -> Value {
        let start = self.start(b);
        self.reaches(b, start)
    }

    /// Builds `from` advanced by `steps` steps.
    pub fn advance(&self, b: &mut Builder, from: Mixed, steps: i64) -> Mixed {
        affine::apply(b, AffineExpr::Dim(0) + AffineExpr::Dim(1) * steps, &[from, self.step])
    }

    /// The same range with its bounds in normal form, if `affine.for` can count through it.
    pub(super) fn as_affine(&self, ir: &Ir) -> Option<(AppliedMap, AppliedMap, i64)> {
        let lower = self.lower.normalized(ir).pruned(Extremum::Max);
        let upper = self.upper.normalized(ir).pruned(Extremum::Min);
        lower.verify(ir).and(upper.verify(ir)).ok()?;
        Some((lower, upper, self.step.as_static()?))
    }

    /// Builds a loop through the range: an `affine.for` if `prefer_affine` and it can be one.
    pub fn create_loop(
        &self,
        b: &mut Builder,
        prefer_affine: bool,
        inits: &[Value],
        body: impl FnOnce(&mut Builder, Value, &[Value]) -> Values,
    ) -> Loop {
        if let Some((lower, upper, step)) = prefer_affine.then(|| self.as_affine(b)).flatten() {
            return Loop(affine::For::create(b, &lower, &upper, step, inits, body).0);
        }
        let (start, end) = (self.start(b), self.end(b));
        Loop(scf::For::create(b, start, end, self.step, inits, body).0)
    }

    /// [`create_loop`](Self::create_loop) for a body that may refuse.
    pub fn try_create_loop(
        &self,
        b: &mut Builder,
        prefer_affine: bool,
        inits: &[Value],
        body: impl FnOnce(&mut Builder, Value, &[Value]) -> Result<Values>,
    ) -> Result<Loop> {
        let mut refusal = None;
        let new = self.create_loop(b, prefer_affine, inits, |b, induction, carried| {
            body(b, induction, carried).map_err(|error| refusal = Some(error)).unwrap_or_default()
        });
        refusal.map_or(Ok(new), Err)
    }
}

/// `end - start`, which saturates where both are far from zero.
fn gap(start: &Sum, end: &Sum) -> Sum {
    let mut gap = end.above(start, 0);
    gap.constant = end.constant.saturating_sub(start.constant);
    gap
}

/// `results` in normal form, without those that are never the only extremum when `place` runs.
/// Where a constant ties with another result, the constant stays.
pub fn without_redundant(
    ir: &Ir,
    place: Op,
    results: &AppliedMap,
    extremum: Extremum,
) -> AppliedMap {
    let normal = results.normalized(ir).pruned(extremum);
    let (bounds, sums) = (Bounds::at(ir, place), bounds::of_map(ir, &normal));
    let mut kept: smallvec::SmallVec<[usize; 4]> = (0..sums.len()).collect();
    let mut order = kept.clone();
    order.sort_by_key(|&at| sums[at].as_const().is_some());
    for at in order {
        let beats = |&other: &usize| match extremum {
            _ if other == at => false,
            Extremum::Min => bounds.at_most(&sums[other], &sums[at]),
            Extremum::Max => bounds.at_most(&sums[at], &sums[other]),
        };
        if kept.iter().any(beats) {
            kept.retain(|other| *other != at);
        }
    }
    if kept.len() == sums.len() {
        return normal;
    }
    normal.with_results(kept.into_iter().map(|at| normal.results()[at].clone())).normalized(ir)
}
