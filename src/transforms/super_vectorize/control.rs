//! Vectorizes loops and branches.

use super::lanes::{Lanes, Scope, require_scalar};
use super::{Level, Vectorizer};
use crate::analysis::reduction::Reduction;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap, Extremum};
use crate::dialects::arith::{self, FastMath, Select};
use crate::dialects::scf::{self, Loop};
use crate::dialects::vector::{self, MultiReduction};
use crate::ir::{AffineExpr, Builder, Ir, Mixed, Op, Shape, Type, Types, Value, Values};
use crate::transforms::loops::{Range, copy_branches, copy_loop, satisfies};

impl Vectorizer {
    /// What the operands before a loop's initial values became.
    fn bounds(&self, ir: &Ir, target: Loop) -> Result<Values> {
        self.uniform(target.bound_operands(ir)).ok_or_else(|| {
            let error = ir.error(target, "the bounds of this inner loop differ from lane to lane");
            error.help("vectorize the inner loop instead")
        })
    }

    /// Builds a loop that adds a dim to the vectors.
    pub(super) fn vector_loop(
        &mut self,
        b: &mut Builder,
        scope: &mut Scope,
        level: &Level,
    ) -> Result<Op> {
        let (target, op, old) = (level.target, Op::from(level.target), level.target.range(b));
        self.bounds(b, target.0)?;
        let Mixed::Static(step) = old.step else {
            return Err(b.error(op, "the loop's step must be a constant"));
        };
        let renamed = |bound: &AppliedMap| {
            AppliedMap::new(bound.map.clone(), &self.uniform(&bound.operands).unwrap_or_default())
        };
        let (lower, upper) = (renamed(&old.lower), renamed(&old.upper));
        let range = Range { lower, upper, step: target.step_times(b, level.lanes)? };

        let starts = self.vectors(b, scope, op, &target.inits(b))?;
        let shape = [&scope.shape[..], &[level.lanes]].concat();
        let init = |(reduction, &start): (&Option<Reduction>, &Value)| {
            let ty = Type::vector(&shape, b.ty(start).element());
            reduction
                .as_ref()
                .map_or(start, |reduction| arith::splat(b, reduction.identity(b, ty), ty))
        };
        let inits: Values = level.carried.iter().zip(&starts).map(init).collect();
        let (is_whole, is_affine) = (old.comes_in_groups(b, level.lanes), target.is_affine(b));
        let new = range.try_create_loop(b, is_affine, &inits, |b, first, carried| {
            let tail =
                if is_whole { vector::WHOLE } else { trips_left(b, &range.upper, first, step) };
            let mut inner = scope.with_dim(b, level.lanes, tail);
            let mut strides = Shape::from_elem(0, shape.len());
            strides[shape.len() - 1] = step;
            self.values.insert(target.induction(b), Lanes::Strided { first, strides });
            self.define(b, &target.iter_args(b), carried);
            let yielded = self.block(b, &mut inner, target.body(b))?;
            let next = self.vectors(b, &mut inner, op, &yielded)?.into_iter().zip(&level.carried);
            let kept = |(next, reduction): (Value, &Option<Reduction>)| match reduction {
                Some(_) => next,
                None => last_lane(b, next, tail),
            };
            Ok(next.map(kept).collect())
        })?;

        let mut results = Values::from_slice(b.results(new));
        for ((result, reduction), start) in results.iter_mut().zip(&level.carried).zip(starts) {
            if let Some(reduction) = reduction {
                *result = collapse(b, reduction, *result, start);
            }
        }
        self.define(b, b.results(op), &results);
        Ok(new.0)
    }

    /// Builds an inner loop that all lanes go through together.
    pub(super) fn scalar_loop(
        &mut self,
        b: &mut Builder,
        scope: &mut Scope,
        old: Loop,
    ) -> Result<Op> {
        let (bounds, inits) = (self.bounds(b, old)?, self.vectors(b, scope, old.0, &old.inits(b))?);
        let new = copy_loop(b, old, &bounds, &inits, |b, induction, carried| {
            self.define(b, &old.inductions(b), &[induction]);
            self.define(b, &old.iter_args(b), carried);
            let inner = &mut scope.clone();
            let yielded = self.block(b, inner, old.body(b))?;
            self.vectors(b, inner, old.0, &yielded)
        })?;
        self.define(b, b.results(old), b.results(new));
        Ok(new.0)
    }

    /// Keeps an `if` on which all lanes agree. Any other runs both branches, each under a mask.
    pub(super) fn branches(&mut self, b: &mut Builder, scope: &mut Scope, op: Op) -> Result<()> {
        let old = Values::from_slice(b.results(op));
        old.iter().try_for_each(|&result| require_scalar(b, op, b.ty(result)))?;
        if let Some(operands) = self.uniform(b.operands(op)) {
            let types: Types = old.iter().map(|&result| scope.type_of(b.ty(result))).collect();
            let new = copy_branches(b, op, &operands, &types, |b, block| {
                let inner = &mut scope.clone();
                let yielded = self.block(b, inner, block)?;
                self.vectors(b, inner, op, &yielded)
            })?;
            self.define(b, &old, b.results(new));
            return Ok(());
        }
        let holds = match b.cast::<affine::If>(op) {
            Some(branch) => {
                let constraints = self.indices(b, scope, &branch.constraints(b));
                let values: Values =
                    constraints.iter().map(|lanes| scope.vector(b, lanes)).collect();
                satisfies(b, branch, &values, scope.type_of(Type::INDEX))
            }
            None => scope.vector(b, &self.lanes(scf::If(op).condition(b))),
        };
        let mut outcomes = vec![];
        for side in 0..2 {
            let Some(block) = b.entry(b.regions(op)[side]) else { continue };
            let taken = if side == 0 { holds } else { negated(b, holds) };
            let inner = &mut scope.under(b, taken);
            let yielded = self.block(b, inner, block)?;
            outcomes.push(self.vectors(b, inner, op, &yielded)?);
        }
        let pick = |at: usize| Select::build(b, holds, outcomes[0][at], outcomes[1][at]).result(b);
        let merged: Values = (0..old.len()).map(pick).collect();
        self.define(b, &old, &merged);
        Ok(())
    }
}

fn negated(b: &mut Builder, mask: Value) -> Value {
    let ones = arith::int(b, 1, b.ty(mask));
    b.value(&arith::XORI, &[mask, ones])
}

/// The number of trips of `step` from `first` to the smallest of `upper`.
fn trips_left(b: &mut Builder, upper: &AppliedMap, first: Value, step: i64) -> Mixed {
    let both = AppliedMap::concat([&Mixed::from(first).into(), upper]);
    let left = |end: &AffineExpr| (end.clone() - both.results()[0].clone()).ceil_div(step);
    both.with_results(both.results()[1..].iter().map(left)).build_extremum(b, Extremum::Min)
}

/// The part of `lanes` at the last position along its last dim that is before `tail`.
fn last_lane(b: &mut Builder, lanes: Value, tail: Mixed) -> Value {
    let dim = b.ty(lanes).rank() - 1;
    let last = b.ty(lanes).shape()[dim] - 1;
    let position = match tail == vector::WHOLE {
        true => last.into(),
        false => affine::min(b, &[AffineExpr::Dim(0) - 1, last.into()], &[tail]),
    };
    let order: Vec<usize> = [dim].into_iter().chain(0..dim).collect();
    let rotated = vector::transpose(b, lanes, &order);
    vector::extract(b, rotated, &[position])
}

/// Combines the partial results along the last dim of `lanes`, and `start` once.
fn collapse(b: &mut Builder, reduction: &Reduction, lanes: Value, start: Value) -> Value {
    let dim = b.ty(lanes).rank() as i64 - 1;
    if dim > 0 {
        return MultiReduction::build(b, lanes, start, reduction.combiner, &[dim]).dest(b);
    }
    let collapsed = vector::Reduction::build(b, lanes, Some(start), reduction.combiner);
    if b.ty(start).is_float() {
        let flags = reduction.fastmath(b) | FastMath::REASSOC;
        arith::set_fastmath(b, collapsed, flags);
    }
    collapsed.dest(b)
}
