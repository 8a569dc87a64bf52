//! The loop whose trips become one dim of the vectors, and the values that it carries.

use rustc_hash::FxHashMap;

use super::scan::Scan;
use crate::analysis::reduction::Reduction;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap, Extremum};
use crate::dialects::arith::{self, FastMath};
use crate::dialects::vector::{self, Extent, MultiReduction};
use crate::ir::{AffineExpr, AttrKind, Builder, Mixed, Op, Traits, Value, Values};
use crate::transforms::loops::{Counted, Range};
use crate::transforms::vectorize::widen::{Axis, Dims, FrontEnd, Wide, Widener, require_scalars};

pub struct Level {
    pub target: Counted,
    pub lanes: i64,
    pub carried: Vec<Carried>,
}

/// How a value goes from one trip to the next.
pub enum Carried {
    /// No trip reads it, so only its last value is wanted.
    Last,
    /// Each lane has a partial result.
    Reduction(Reduction),
    /// Every lane holds the total of the earlier vectors.
    Scan(Scan),
}

/// The front end for a nest of loops.
pub struct Nest {
    pub levels: Vec<Level>,
    /// For each step of a reduction, its input's position and the bits that off lanes get there.
    pub steps: FxHashMap<Op, (usize, u128)>,
}

impl FrontEnd for Nest {
    fn convert(&self, body: &mut Widener, b: &mut Builder, op: Op) -> Result<bool> {
        if let Some(level) = self.levels.iter().find(|level| op == level.target.into()) {
            level.build(body, b)?;
        } else if let Some(&(input, neutral)) = self.steps.get(&op)
            && b.has(op, Traits::ELEMENTWISE)
        {
            let mut operands: Vec<Wide> = b.operands(op).iter().map(|&it| body.wide(it)).collect();
            let dims = body.joined(operands.iter().map(|operand| &operand.dims));
            operands[input] = body.or_when_off(b, &operands[input], &dims, neutral);
            let next = body.elementwise(b, op, &operands).remove(0);
            body.bind(b.result(op), next);
        } else {
            let mut scans = self.levels.iter().flat_map(|level| &level.carried);
            let Some(Carried::Scan(scan)) =
                scans.find(|carried| matches!(carried, Carried::Scan(scan) if scan.step == op))
            else {
                return Ok(false);
            };
            scan.build(body, b);
        }
        Ok(true)
    }
}

impl Level {
    fn build(&self, body: &mut Widener, b: &mut Builder) -> Result<()> {
        let (target, op, old) = (self.target, Op::from(self.target), self.target.range(b));
        body.bounds(b, target.0)?;
        let Mixed::Static(step) = old.step else {
            return Err(b.error(op, "the loop's step must be a constant"));
        };
        require_scalars(b, op, &target.inits(b))?;
        let [lower, upper] = [&old.lower, &old.upper].map(|bound| {
            AppliedMap::new(
                bound.map.clone(),
                &body.uniform(b, &bound.operands).unwrap_or_default(),
            )
        });
        let range = Range { lower, upper, step: target.step_times(b, self.lanes)? };

        let (outer, dim) = (body.dims_of(b, op), body.layout.len());
        let dims: Dims = outer.iter().copied().chain([dim]).collect();
        let starts: Vec<Wide> = target.inits(b).into_iter().map(|init| body.wide(init)).collect();
        let around = body.tile.clone();
        let whole =
            Axis { extent: Extent::fixed(self.lanes), offset: 0.into(), active: vector::WHOLE };
        body.tile.axes.push(whole);
        body.layout.push(dim);
        let init = |(carried, start): (&Carried, &Wide)| match carried {
            Carried::Last => body.tile.arrange(b, start, &outer),
            Carried::Scan(_) => body.tile.arrange(b, start, &dims),
            Carried::Reduction(reduction) => {
                let ty = body.tile.ty(&dims, b.ty(start.value).element());
                arith::splat(b, reduction.identity(b, ty), ty)
            }
        };
        let inits: Values = self.carried.iter().zip(&starts).map(init).collect();
        let (is_whole, is_affine) = (old.comes_in_groups(b, self.lanes), target.is_affine(b));
        let new = range.try_create_loop(b, is_affine, &inits, |b, first, carried| {
            if !is_whole {
                body.tile.axes[dim].active = trips_left(b, &range.upper, first, step);
            }
            let counter = AffineExpr::Dim(dim) * step + body.uniform_symbol(b, first.into());
            body.bind_index(b, target.induction(b), counter);
            self.build_trip(body, b, carried, &dims)
        })?;
        body.tile = around;
        body.layout.pop();

        for (at, (carried, start)) in self.carried.iter().zip(&starts).enumerate() {
            let last = b.results(new)[at];
            let value = match carried {
                Carried::Last => last,
                Carried::Scan(_) => last_lane(b, last, vector::WHOLE),
                Carried::Reduction(reduction) => {
                    let start = body.tile.arrange(b, start, &outer);
                    let total = collapse(b, reduction, last, start);
                    // With no trips, nothing has promised that `start` is finite.
                    if reduction.fastmath(b).intersects(FastMath::NNAN | FastMath::NINF)
                        && !old.is_at_least(b, op, 1)
                    {
                        let has_trips = range.has_trips(b);
                        arith::Select::build(b, has_trips, total, start).result(b)
                    } else {
                        total
                    }
                }
            };
            body.bind(b.results(op)[at], Wide { value, dims: outer.clone() });
        }
        b.forward(op, &[new.0]);
        Ok(())
    }

    /// Builds the body, and gives the next `carried` values. The last of `dims` is this level's.
    fn build_trip(
        &self,
        body: &mut Widener,
        b: &mut Builder,
        carried: &[Value],
        dims: &Dims,
    ) -> Result<Values> {
        for (old, &value) in self.target.iter_args(b).into_iter().zip(carried) {
            body.bind(old, Wide { value, dims: dims.clone() });
        }
        let yielded = body.block(b, self.target.body(b))?;
        let tail = body.tile.axes[dims[dims.len() - 1]].active;
        let next = |((kind, next), &old): ((&Carried, &Wide), &Value)| {
            let next = body.tile.arrange(b, next, dims);
            match kind {
                Carried::Last => last_lane(b, next, tail),
                Carried::Reduction(_) => next,
                Carried::Scan(scan) => scan.carry(body, b, old, dims),
            }
        };
        Ok(self.carried.iter().zip(&yielded).zip(carried).map(next).collect())
    }
}

/// The number of trips of `step` from `first` to the smallest of `upper`.
pub fn trips_left(b: &mut Builder, upper: &AppliedMap, first: Value, step: i64) -> Mixed {
    let both = AppliedMap::concat([&Mixed::from(first).into(), upper]);
    let left = |end: &AffineExpr| (end.clone() - both.results()[0].clone()).ceil_div(step);
    both.with_results(both.results()[1..].iter().map(left)).build_extremum(b, Extremum::Min)
}

/// The part of `lanes` at the last position along its last dim that is before `tail`.
pub(super) fn last_lane(b: &mut Builder, lanes: Value, tail: Mixed) -> Value {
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
    let collapsed: Op = match dim {
        0 => vector::Reduction::build(b, lanes, Some(start), reduction.combiner).into(),
        _ => MultiReduction::build(b, lanes, start, reduction.combiner, &[dim]).into(),
    };
    // `start` comes last, so even one lane has another order, which only the flag shows.
    if b.ty(start).element().is_float() && (dim == 0 || b.ty(lanes).shape()[dim as usize] == 1) {
        // A loop without trips gives `start`, with its own sign.
        let flags = (reduction.fastmath(b) | FastMath::REASSOC) - FastMath::NSZ;
        b.set_attr(collapsed, "fastmath", FastMath::write(flags));
    }
    b.result(collapsed)
}
