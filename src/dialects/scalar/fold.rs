//! Folding elementwise ops: by their meaning on constants, and by the laws in their rows.

use super::{Context, Elementwise, float, integer, is_evaluable};
use crate::dialects::arith::{self, FastMath};
use crate::ir::{Attr, Dense, FloatKind, Folded, Ir, Op, OpDef, Traits, Type, Value};

/// Folding copies a constant, so larger ones are left to run time.
const MOST_FOLDED_LANES: i64 = 4096;

/// A number that has a bit pattern in many types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Number {
    Zero,
    NegativeZero,
    One,
    AllOnes,
    /// The least signed integer, or the least float.
    Least,
    Greatest,
    Nan,
}

impl Number {
    pub fn bits(self, element: Type) -> u128 {
        if let Some(kind) = element.float_kind() {
            return match self {
                Self::Zero => float::from_f64(0.0, kind),
                Self::NegativeZero => float::from_f64(-0.0, kind),
                Self::One => float::from_f64(1.0, kind),
                Self::Least if kind == FloatKind::F8E8M0FNU => 0,
                Self::Least => float::with_sign(float::top(kind), true, kind),
                Self::Greatest => float::top(kind),
                Self::AllOnes | Self::Nan => float::from_f64(f64::NAN, kind),
            };
        }
        let ones = integer::ones(element.bits().unwrap_or(128).clamp(1, 128));
        match self {
            Self::Zero | Self::NegativeZero => 0,
            Self::One => 1,
            Self::Least => ones ^ ones >> 1,
            Self::Greatest => ones >> 1,
            Self::AllOnes | Self::Nan => ones,
        }
    }

    /// Whether every lane of `value` is known to be this number.
    pub fn is(self, ir: &Ir, value: Value) -> bool {
        let element = ir.ty(value).element();
        let known = ir.constant(value).and_then(|constant| constant.splat_bits());
        known.is_some_and(|bits| {
            // Some narrow floats have no NaN or no zero, and `bits` gives another number for it.
            let missing = |kind| match self {
                Self::Nan => !float::is_nan(bits, kind),
                Self::Zero | Self::NegativeZero => float::to_f64(bits, kind) != 0.0,
                _ => false,
            };
            is_evaluable(element)
                && bits == self.bits(element)
                && !element.float_kind().is_some_and(missing)
        })
    }
}

/// An identity of an op. A constant is its last operand, or either one if it commutes.
pub enum Law {
    /// `x op n = x`.
    Neutral(Number),
    /// `x op n = m`.
    Gives(Number, Number),
    /// `x op x = x`.
    Idempotent,
    /// `x op x = 0`.
    Cancels,
    /// `op(inner(x)) = x`, where the types agree and `inner` drops no bits.
    Undoes(&'static OpDef),
    /// `inner(x, y) op y = x`.
    Reverses(&'static OpDef),
    /// A law that holds only for ops with these flags.
    Under(FastMath, &'static Law),
}

impl Law {
    fn apply(&self, ir: &Ir, op: Op, x: Value, y: Value) -> Option<Folded> {
        let ty = ir.ty(ir.result(op));
        let inner = |def| ir.defining_op(x).filter(|&inner| ir.def(inner) == def);
        match *self {
            Self::Neutral(number) => number.is(ir, y).then_some(Folded::Value(x)),
            Self::Gives(number, result) if number.is(ir, y) => splat(result.bits(ty.element()), ty),
            Self::Idempotent => (x == y).then_some(Folded::Value(x)),
            Self::Cancels if x == y => splat(0, ty),
            Self::Undoes(def) => {
                let source = ir.operands(inner(def)?)[0];
                let (wide, narrow) = (ir.ty(x).element(), ty.element());
                let holds = |(wide, narrow)| {
                    let [wide, narrow] = [wide, narrow].map(float::Format::of);
                    wide.exponent_bits >= narrow.exponent_bits
                        && wide.fraction_bits >= narrow.fraction_bits
                        && matches!(wide.specials, float::Specials::Ieee | float::Specials::X87)
                };
                let kinds = wide.float_kind().zip(narrow.float_kind());
                let lossless = wide.bits() >= narrow.bits()
                    && (def != &arith::EXTF || kinds.is_some_and(holds));
                (lossless && ir.ty(source) == ty).then_some(Folded::Value(source))
            }
            Self::Reverses(def) => match *ir.operands(inner(def)?) {
                [left, right] if right == y => Some(Folded::Value(left)),
                [left, right] if left == y && def.has(Traits::COMMUTATIVE) => {
                    Some(Folded::Value(right))
                }
                _ => None,
            },
            Self::Under(flags, law) if arith::fastmath(ir, op).contains(flags) => {
                law.apply(ir, op, x, y)
            }
            _ => None,
        }
    }
}

/// The constant with `bits` in every lane, if `ty` has constants.
pub(in crate::dialects) fn splat(bits: u128, ty: Type) -> Option<Folded> {
    let has_constants = !ty.is_shaped() || ty.has_static_shape() && !ty.is_memref();
    has_constants.then(|| Folded::Constant(Attr::splat(bits, ty)))
}

/// The `fold` of every op with the [`Elementwise`] interface.
pub fn fold(ir: &Ir, op: Op) -> Option<Folded> {
    let row = Elementwise::of(ir, op).filter(|row| row.meanings.len() == 1)?;
    let (&x, &y) = (ir.operands(op).first()?, ir.operands(op).last()?);
    let by_law = |x, y| row.laws.iter().find_map(|law| law.apply(ir, op, x, y));
    let swapped = || ir.has(op, Traits::COMMUTATIVE).then(|| by_law(y, x))?;
    evaluate(ir, op, row).or_else(|| by_law(x, y)).or_else(swapped)
}

fn evaluate(ir: &Ir, op: Op, row: &Elementwise) -> Option<Folded> {
    let constants = ir.operands(op).iter().map(|&operand| ir.constant(operand));
    let constants = constants.collect::<Option<smallvec::SmallVec<[Attr; 3]>>>()?;
    let (context, ty) = (Context::of(ir, op)?, ir.ty(ir.result(op)));
    // Math functions go through `f64`, which would cost wider floats their precision.
    if context.from.kind.bits() > 64 {
        return None;
    }
    let lane = |position| {
        let mut operands = [0; 3];
        for (bits, constant) in operands.iter_mut().zip(&constants) {
            *bits = constant.splat_bits().or_else(|| Some(constant.as_dense()?.bits(position)))?;
        }
        row.meanings[0](&context, &operands).ok()
    };
    if constants.iter().all(|constant| constant.splat_bits().is_some()) {
        return splat(lane(0)?, ty);
    }
    let count = ty.element_count().filter(|count| (1..=MOST_FOLDED_LANES).contains(count))?;
    let lanes = (0..count as usize).map(lane).collect::<Option<Vec<_>>>()?;
    Some(Folded::Constant(Dense::from_bits(ty, lanes).into()))
}
