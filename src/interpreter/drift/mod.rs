//! How far each float of a run may drift under the [float freedoms](crate::analysis::floats).
//!
//! Beside its bits, a lane has the range of all results that those freedoms allow for it:
//!
//! - An op that has no freedom maps the ends of its operands' ranges, and rounds them as it rounds
//!   any number. So a lane that no freedom reaches has no range, and must be met bit for bit.
//! - A sum or product that may be reordered is kept open as a [`Chain`]. Its range lies around the
//!   result in `f64`, with a width from the magnitudes of its own terms and the precision of its
//!   type. Whole numbers that the type holds exactly add up exactly in any order.
//! - A range always holds the lane's own value, since the order as written is one of those allowed.
//! - A lane that no finite range bounds becomes undefined: a sum that may overflow, a quotient by
//!   what may be zero, a comparison that may go either way. To branch on it then ends the run.

mod chain;
mod range;
mod step;

use std::cell::RefCell;
use std::num::NonZeroU32;

use self::chain::Chain;
pub use self::range::Range;
use self::step::Step;
use super::value::{Lane, Operation};
use crate::dialects::arith::{self, FastMath};
use crate::dialects::math;
use crate::dialects::scalar::Elementwise;
use crate::dialects::scalar::float::{self, Format};
use crate::ir::{FloatKind, OpDef};

/// Names the range of a lane.
#[derive(Clone, Copy)]
pub struct Drift(NonZeroU32);

/// How an op may differ from its meaning.
#[derive(Clone, Copy)]
pub struct Rule {
    class: Class,
    pub flags: FastMath,
}

#[derive(Clone, Copy, PartialEq)]
enum Class {
    Add,
    Subtract,
    Multiply,
    MultiplyAdd,
    /// It is exact but for flags that allow a reciprocal or an estimate.
    Quotient,
    /// The same, but the interpreter has it only to the precision of `f64`.
    Root,
    /// A math function, which native code approximates.
    Approximate,
    /// The same, for one whose fast form may be computed as a difference from 1.
    Saturating,
    /// It may pick either of two zeros.
    Extreme,
    Other,
}

impl Rule {
    pub fn of(def: &OpDef) -> Self {
        let is = |defs: &[&OpDef]| defs.contains(&def);
        let class = match () {
            _ if is(&[&arith::ADDF]) => Class::Add,
            _ if is(&[&arith::SUBF]) => Class::Subtract,
            _ if is(&[&arith::MULF]) => Class::Multiply,
            _ if is(&[&math::FMA]) => Class::MultiplyAdd,
            _ if is(&[&arith::DIVF]) => Class::Quotient,
            _ if is(&[&math::SQRT]) => Class::Root,
            _ if is(&[&arith::MAXNUMF, &arith::MINNUMF]) => Class::Extreme,
            _ if is(&[&math::TANH]) => Class::Saturating,
            _ if def.interface().is_some_and(|row: &Elementwise| row.approximate) => {
                Class::Approximate
            }
            _ => Class::Other,
        };
        Self { class, flags: FastMath::empty() }
    }
}

/// What a float type can hold. Ranges are in `f64`, so none counts as more precise than that.
#[derive(Clone, Copy)]
struct Precision {
    /// The relative error of one rounding, with that of the `f64` arithmetic that follows it.
    unit: f64,
    /// All whole numbers up to this are exact.
    whole: f64,
    largest: f64,
    least_normal: f64,
    /// The absolute error of a result near zero, which in `f32` may be flushed.
    underflow: f64,
}

impl Precision {
    fn of(kind: FloatKind) -> Self {
        let format = Format::of(kind);
        let power =
            |exponent: i32| f64::from_bits(((exponent.clamp(-1022, 1023) + 1023) as u64) << 52);
        let epsilon = power(-(format.fraction_bits.min(52) as i32));
        let least_normal = power(1 - format.bias);
        Self {
            unit: (epsilon + f64::EPSILON) / 2.0,
            whole: 2.0 / epsilon,
            largest: power(format.bias) * (2.0 - epsilon),
            least_normal,
            underflow: if format.exponent_bits < 8 { least_normal * epsilon } else { least_normal },
        }
    }
}

#[derive(Clone, Copy)]
enum Entry {
    Closed(Range),
    Sum(Chain),
    Product(Chain),
}

/// The ranges of one run.
#[derive(Default)]
pub struct Drifts {
    entries: RefCell<Vec<Entry>>,
    /// Each number with a range that the run has printed.
    pub printed: RefCell<Vec<(f64, Range)>>,
}

/// An operand, as the rules see it.
#[derive(Clone, Copy)]
struct Input {
    entry: Option<Entry>,
    range: Range,
}

impl Input {
    fn term(self) -> Chain {
        if let Some(Entry::Sum(chain)) = self.entry { chain } else { Chain::term(self.range) }
    }

    /// A sum may be multiplied term by term, which rounds each unless `other` is whole.
    fn factor(self, other: Self, precision: Precision) -> Chain {
        match self.entry {
            Some(Entry::Product(chain)) => chain,
            Some(Entry::Sum(chain)) if !other.range.is_whole() && self.range.is_finite() => {
                Chain::factor(self.range.widened(0.0, chain.weight() * precision.unit))
            }
            _ => Chain::factor(self.range),
        }
    }
}

impl Entry {
    /// For a lane that has `value` in this run.
    fn range(self, value: f64, precision: Precision) -> Range {
        let range = match self {
            Self::Closed(range) => return range,
            Self::Sum(chain) => match chain.sum(precision) {
                zero if zero.is_zero() && chain.has_any_zero => Range::ZEROS,
                exact if exact.low == value && exact.high == value => Range::point(value),
                range => range,
            },
            Self::Product(chain) => match chain.product(precision) {
                zero if zero.is_zero() && chain.has_any_zero => Range::ZEROS,
                range => range,
            },
        };
        range.with(value)
    }
}

impl Drifts {
    /// The values that a `lane` of this `kind` may have, if it has a choice.
    pub fn range(&self, lane: Lane, kind: FloatKind) -> Option<Range> {
        lane.drift.map(|_| self.input(lane, kind).range).filter(|range| !range.is_point())
    }

    fn input(&self, lane: Lane, kind: FloatKind) -> Input {
        let value = float::to_f64(lane.bits, kind);
        let entry =
            lane.drift.map(|Drift(number)| self.entries.borrow()[number.get() as usize - 1]);
        let range = entry.map_or(Range::point(value), |it| it.range(value, Precision::of(kind)));
        Input { entry, range }
    }

    /// The lane that `operation` gives as `bits`, with its range. `None` if it may be anything.
    pub fn follow(&self, operation: &Operation, operands: &[Lane], bits: u128) -> Option<Lane> {
        let Operation { context, rule, .. } = operation;
        let is_narrowed = context.to.is_float
            && context.to.kind.bits() > 64
            && matches!(rule.class, Class::Root | Class::Approximate | Class::Saturating);
        if is_narrowed {
            let mut numbers = operands.iter().map(|lane| lane.bits).chain([bits]);
            numbers.all(|bits| float::to_f64(bits, context.to.kind).is_normal()).then_some(())?;
        }
        let is_strict = rule.flags.is_empty()
            && !is_narrowed
            && !matches!(rule.class, Class::Approximate | Class::Saturating | Class::Extreme);
        if operands.iter().all(|lane| lane.drift.is_none()) && (is_strict || !context.from.is_float)
        {
            return Some(Lane::new(bits));
        }
        context.from.is_float.then_some(())?;
        let mut inputs = [Input { entry: None, range: Range::EMPTY }; 3];
        for (input, &lane) in inputs.iter_mut().zip(operands) {
            *input = self.input(lane, context.from.kind);
            if input.range.is_zero() && rule.flags.contains(FastMath::NSZ) {
                input.range = Range::ZEROS;
            }
        }
        let floats = if context.last.is_float { operands.len() } else { operands.len() - 1 };
        let step = Step { operation, operands, inputs: &inputs[..floats], bits };
        if !context.to.is_float {
            return step.is_decided().then_some(Lane::new(bits));
        }
        let (value, precision) = (step.value(), Precision::of(context.to.kind));
        let entry = step.entry(precision)?;
        let range = entry.range(value, precision);
        if range.is_point() && matches!(entry, Entry::Closed(_)) {
            return Some(Lane::new(bits));
        }
        (range.is_finite() || range.is_point()).then_some(())?;
        let mut entries = self.entries.borrow_mut();
        entries.push(entry);
        Some(Lane { drift: NonZeroU32::new(entries.len() as u32).map(Drift), ..Lane::new(bits) })
    }

    /// The memory that the ranges take.
    pub fn bytes(&self) -> usize {
        self.entries.borrow().len() * size_of::<Entry>()
    }
}
