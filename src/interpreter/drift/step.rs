//! The range of one op's result, from those of its operands.

use super::{Chain, Class, Entry, Input, Precision, Range, Rule};
use crate::analysis::floats::CANCELS;
use crate::dialects::arith::FastMath;
use crate::dialects::scalar::float;
use crate::interpreter::value::{Lane, Operation};

/// The relative error of a math function, in units of the type's epsilon.
const MATH_EPSILONS: f64 = 4.0;
/// The relative error of an `f32` math function under `afn`.
const FAST_MATH: f64 = 1e-4;

/// One lane of one op whose first operand is a float.
pub(super) struct Step<'a> {
    pub operation: &'a Operation,
    pub operands: &'a [Lane],
    /// The operands that are floats. Those come first.
    pub(super) inputs: &'a [Input],
    pub bits: u128,
}

impl Step<'_> {
    pub fn value(&self) -> f64 {
        float::to_f64(self.bits, self.operation.context.to.kind)
    }

    /// The op's results in `f64` at the ends of the operands' ranges, and at a zero between them.
    /// `None` for one that is undefined.
    fn corners(&self, mut see: impl FnMut(u128)) -> Option<()> {
        let points = |at: usize| match self.inputs.get(at).map(|input| input.range) {
            None => ([self.operands.get(at).map_or(0, |lane| lane.bits); 3], 1),
            Some(range @ Range { low, high }) => {
                let count =
                    1 + usize::from(!range.is_point()) + usize::from(low < 0.0 && high > 0.0);
                ([low, high, 0.0].map(|point| point.to_bits().into()), count)
            }
        };
        let ([xs, ys, zs], wide) = ([0, 1, 2].map(points), self.operation.context.in_f64());
        for &x in &xs.0[..xs.1] {
            for &y in &ys.0[..ys.1] {
                for &z in &zs.0[..zs.1] {
                    see((self.operation.meaning)(&wide, &[x, y, z]).ok()?);
                }
            }
        }
        Some(())
    }

    /// Whether an integer result, such as a comparison's, is the same for all values of the operands.
    pub fn is_decided(&self) -> bool {
        if self.inputs.iter().all(|input| input.range.is_point()) {
            return true;
        }
        let may_meet = matches!(self.inputs, [Input { range: x, .. }, Input { range: y, .. }]
            if x.low <= y.high && y.low <= x.high && (x.low < x.high || y.low < y.high));
        let mut agrees = !may_meet;
        self.corners(|bits| agrees &= bits == self.bits).is_some() && agrees
    }

    pub(super) fn entry(&self, precision: Precision) -> Option<Entry> {
        let (Rule { class, flags }, value) = (self.operation.rule, self.value());
        let sees_nan = value.is_nan() || self.inputs.iter().any(|input| input.range.low.is_nan());
        let may_cancel = matches!(class, Class::Add | Class::Subtract) && flags.contains(CANCELS);
        if (flags.contains(FastMath::NNAN) || may_cancel) && sees_nan
            || flags.contains(FastMath::NINF) && value.is_infinite()
        {
            return None;
        }
        let is_open = flags.contains(FastMath::REASSOC) && !sees_nan;
        let sum = |left: Chain, right: Chain| {
            let mut chain = left.plus(right);
            chain.has_any_zero |= flags.contains(FastMath::NSZ);
            Some(Entry::Sum(chain))
        };
        let product = |x: Input, y: Input| x.factor(y, precision).times(y.factor(x, precision));
        match (class, self.inputs) {
            (Class::Add, &[x, y]) if is_open => sum(x.term(), y.term()),
            (Class::Subtract, &[x, y]) if is_open => sum(x.term(), y.term().negated_sum()),
            (Class::MultiplyAdd, &[x, y, z])
                if is_open && x.range.is_finite() && y.range.is_finite() =>
            {
                sum(Chain::term(product(x, y).product(precision)), z.term())
            }
            (Class::Multiply, &[x, y]) if is_open => {
                let mut chain = product(x, y);
                chain.has_any_zero |= flags.contains(FastMath::NSZ);
                Some(Entry::Product(chain))
            }
            _ => self.closed(precision).map(Entry::Closed),
        }
    }

    /// The range of an op that is no part of a chain.
    fn closed(&self, precision: Precision) -> Option<Range> {
        let (Rule { class, flags }, value) = (self.operation.rule, self.value());
        let kind = self.operation.context.to.kind;
        let rounded = |end| float::to_f64(float::from_f64(end, kind), kind);
        let (mut wide, mut is_like) = (Range::EMPTY, true);
        self.corners(|bits| {
            let corner = f64::from_bits(bits as u64);
            is_like &= match value.is_finite() {
                true => corner.is_finite(),
                false => rounded(corner) == value || corner.is_nan() && value.is_nan(),
            };
            wide = wide.with(corner);
        })?;
        // A fused product does not overflow where the product alone does.
        let may_fuse = class == Class::Multiply && flags.contains(FastMath::CONTRACT);
        if !is_like || !value.is_finite() {
            return (is_like && !(may_fuse && wide.is_finite())).then_some(Range::point(value));
        }
        let are_zeros = self.inputs.iter().all(|input| input.range.is_zero());
        let (share, margin) =
            if are_zeros && value == 0.0 { (0.0, 0.0) } else { self.error(precision) };
        let wide = wide.widened(share, margin);
        let mut range = Range::point(value).with(rounded(wide.low)).with(rounded(wide.high));
        if may_fuse && !wide.is_whole() || kind.bits() > 64 && !wide.is_point() {
            // In `f64` the product has been rounded already.
            let unrounded = wide.widened(f64::EPSILON, 0.0);
            range = range.with(unrounded.low).with(unrounded.high);
        } else if may_fuse {
            range = range.with(wide.low);
        }
        // An op that changes nothing, such as adding zero, may vanish between a product and its sum.
        let is_passed_on = |input: &Input| {
            [input.range, input.range.negated()]
                .iter()
                .any(|it| (it.low, it.high) == (wide.low, wide.high))
        };
        if kind == self.operation.context.from.kind && self.inputs.iter().any(is_passed_on) {
            range = range.with(wide.low).with(wide.high);
        }
        let picks_any = flags.contains(FastMath::NSZ) || class == Class::Extreme && are_zeros;
        Some(if range.is_zero() && picks_any { Range::ZEROS } else { range })
    }

    /// The relative and the absolute error that the op may have before it rounds.
    fn error(&self, precision: Precision) -> (f64, f64) {
        let (Rule { class, flags }, context) = (self.operation.rule, self.operation.context);
        let epsilon = 2.0 * precision.unit;
        // Narrow floats are computed in `f32`.
        let math = MATH_EPSILONS * epsilon.min(f32::EPSILON.into());
        let estimates = FastMath::ARCP | FastMath::AFN | FastMath::REASSOC;
        let is_fast = flags.contains(FastMath::AFN) && context.to.width <= 32;
        match class {
            Class::Approximate if is_fast => (FAST_MATH, precision.underflow),
            Class::Saturating if is_fast => (FAST_MATH, FAST_MATH / 10.0),
            Class::Approximate | Class::Saturating => (math, precision.underflow),
            Class::Root if context.to.width > 64 => (math, precision.underflow),
            Class::Quotient | Class::Root if flags.intersects(estimates) => {
                (math + epsilon, precision.underflow)
            }
            // A cast with a rounding mode of its own.
            _ if context.mode != 0 && !self.inputs[0].range.is_point() => (epsilon, 0.0),
            _ => (0.0, 0.0),
        }
    }
}
