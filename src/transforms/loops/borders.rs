//! Splits the borders off a vector loop.
//!
//! A clamp, a pad or a triangle gives masks whose bounds fall as the loop goes on. One that is
//! empty after the first few trips marks the near border; any other is full up to the far border.
//! The loop becomes three, and in the middle one value bounds settle all those masks, along with
//! that of the last partial step.

use crate::analysis::bounds::{self, Bounds};
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap, Extremum};
use crate::dialects::scf::{self, Loop};
use crate::dialects::{arith, vector};
use crate::ir::AffineExpr::{self, Const, Dim};
use crate::ir::{Builder, Ir, Mixed, Op, Use, Value, ValueMap, Values};

/// A near border is at most this many trips wide.
const WIDEST_NEAR: i64 = 2;

pub struct Borders {
    at: scf::For,
    step: i64,
    /// The trips of the near border.
    near: i64,
    /// Values that the loop's counter stays below in the interior.
    limits: Vec<AppliedMap>,
}

/// The bound of a mask: `rest - slope * counter`, where `rest` lies between two invariants.
struct Falling {
    slope: i64,
    least: AppliedMap,
    most: AppliedMap,
}

impl Falling {
    fn of(ir: &Ir, at: scf::For, bound: Value) -> Option<Self> {
        let applied = AppliedMap::from(Mixed::from(bound)).normalized(ir);
        let (sum, mut slope) = (applied.results()[0].linear(), None);
        let mut rests = [Const(sum.constant), Const(sum.constant)];
        for (atom, factor) in sum.terms() {
            let is_inside = |part: &AffineExpr| {
                applied.operand(part).is_some_and(|it| ir.is_defined_in(it, at))
            };
            let mut ends = [atom.clone(), atom.clone()];
            if applied.operand(atom) == Some(at.induction(ir)) {
                slope = factor.checked_neg().filter(|&slope| slope > 0);
                continue;
            } else if atom.any(&mut { is_inside }) {
                // The counter of a short inner loop, such as one over the taps of a filter.
                let inner = applied.operand(atom).filter(|&it| scf::Axis::of(ir, it).is_some())?;
                let inner = bounds::sum(ir, inner);
                let (low, high) =
                    (bounds::lower_bound(ir, &inner)?, bounds::upper_bound(ir, &inner)?);
                (high.checked_sub(low)? < ir.constant_int(at.step(ir))?).then_some(())?;
                ends = if *factor > 0 { [low, high] } else { [high, low] }.map(Const);
            }
            rests = [0, 1].map(|side| rests[side].clone() + ends[side].clone() * *factor);
        }
        let [least, most] = rests.map(|rest| applied.with_results([rest]));
        Some(Self { slope: slope?, least, most })
    }
}

impl Borders {
    /// The borders of `at`, if it has any but its last partial step.
    pub fn of(ir: &Ir, at: scf::For) -> Option<Self> {
        let step = ir.constant_int(at.step(ir)).filter(|&step| step > 1)?;
        Loop(at.0).axis(ir, 0)?;
        let mut borders = Self { at, step, near: 0, limits: vec![] };
        for mask in ir.find::<vector::CreateMask>(at) {
            let ty = ir.ty(mask.result(ir));
            for (bound, &lanes) in mask.bounds(ir).into_iter().zip(ty.shape()) {
                if let Some(falling) = Falling::of(ir, at, bound).filter(|_| !ty.is_scalable()) {
                    borders.add(ir, &falling, lanes);
                }
            }
        }
        (borders.near > 0 || !borders.limits.is_empty()).then_some(borders)
    }

    fn add(&mut self, ir: &Ir, bound: &Falling, lanes: i64) {
        let (known, slope) = (Bounds::at(ir, self.at), bound.slope);
        let [least, most] =
            [&bound.least, &bound.most].map(|rest| bounds::of_map(ir, rest).remove(0));
        let last_full = bounds::sum(ir, self.at.upper_bound(ir)) - self.step;
        if known.is_nonnegative(&(least - last_full * slope - lanes)) {
            return;
        }
        let first = known.upper(&(most - bounds::sum(ir, self.at.lower_bound(ir)) * slope));
        let per_trip = slope.saturating_mul(self.step);
        match first.map(|first| first.saturating_add(per_trip - 1).div_euclid(per_trip)) {
            Some(trips @ ..=WIDEST_NEAR) => self.near = self.near.max(trips),
            _ => {
                let limit = (bound.least.results()[0].clone() - lanes).floor_div(slope) + 1;
                self.limits.push(bound.least.with_results([limit]));
            }
        }
    }

    pub fn split(mut self, ir: &mut Ir) -> Result<()> {
        let (at, step) = (self.at, self.step);
        let b = &mut ir.before(at);
        let [start, end] = [at.lower_bound(b), at.upper_bound(b)].map(Mixed::from);
        let inner_start = affine::add(b, start, (self.near * step).into());
        self.limits.push(AppliedMap::over(&[Dim(0) - (step - 1)], &[end]));
        let inner_end = AppliedMap::concat(&self.limits).build_extremum(b, Extremum::Min);
        let length = affine::max(b, &[Dim(1) - Dim(0), Const(0)], &[inner_start, inner_end]);
        let far_start =
            affine::apply(b, Dim(0) + Dim(1).ceil_div(step) * step, &[inner_start, length]);

        let mut carried = Loop(at.0).inits(b);
        if self.near > 0 {
            let near_end = affine::min(b, &[Dim(0), Dim(1)], &[inner_start, end]);
            carried = run_part(b, at.0, [start, near_end], &carried);
        }
        carried = run_part(b, at.0, [inner_start, inner_end], &carried);
        carried = run_part(b, at.0, [far_start, end], &carried);
        ir.replace(at, &carried);
        Ok(())
    }
}

/// Builds a copy of the loop `model` over `range`, and gives its results.
fn run_part(b: &mut Builder, model: Op, range: [Mixed; 2], inits: &[Value]) -> Values {
    let range = arith::values_of(b, &range);
    let copy = b.clone_op(model, &mut ValueMap::default());
    for (index, &value) in (0..2).chain(3..).zip(range.iter().chain(inits)) {
        b.set_operand(Use { op: copy, index }, value);
    }
    b.results(copy).into()
}
