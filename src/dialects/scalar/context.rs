//! The types and flags that a meaning needs besides its operands, looked up once for each op.

use std::cmp::Ordering;

use super::float::{self, Basic};
use super::{Fault, Outcome, integer, is_evaluable};
use crate::dialects::arith::{self, Overflow, Rounding};
use crate::ir::{FloatKind, Ir, Op, Type};

/// An element type, unpacked.
#[derive(Clone, Copy)]
pub struct Element {
    pub width: u32,
    /// Means nothing for an integer.
    pub kind: FloatKind,
    pub is_float: bool,
}

impl Element {
    fn new(ty: Type) -> Self {
        let kind = ty.float_kind().unwrap_or(FloatKind::F64);
        Self { width: ty.bits().unwrap_or(64), kind, is_float: ty.is_float() }
    }
}

#[derive(Clone, Copy)]
pub struct Context {
    /// Of the first operand.
    pub from: Element,
    /// Of the last operand.
    pub last: Element,
    /// Of the first result.
    pub to: Element,
    /// The op's keyword, as a number: a comparison's predicate or a rounding mode.
    pub mode: u32,
    pub overflow: Overflow,
    /// Whether a division or shift promises to leave no remainder.
    pub exact: bool,
}

impl Context {
    /// For an op with no flags from `from` to `to`.
    pub fn cast(from: Type, to: Type) -> Self {
        let (from, to) = (Element::new(from), Element::new(to));
        Self { from, last: from, to, mode: 0, overflow: Overflow::empty(), exact: false }
    }

    /// For an op with no flags whose operands and result all have type `element`.
    pub fn uniform(element: Type) -> Self {
        Self::cast(element, element)
    }

    /// `None` if some element type is not a scalar of at most 128 bits.
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let element = |&value| Some(ir.ty(value).element()).filter(|&ty| is_evaluable(ty));
        let mut keywords = ir.def(op).attributes.iter().filter_map(|spec| {
            spec.keywords.filter(|keywords| !keywords.flags)?.read(ir.attr(op, spec.name)?)
        });
        Some(Self {
            last: Element::new(element(ir.operands(op).last()?)?),
            mode: keywords.next().unwrap_or(0),
            overflow: arith::overflow(ir, op),
            exact: arith::is_exact(ir, op),
            ..Self::cast(element(ir.operands(op).first()?)?, element(ir.results(op).first()?)?)
        })
    }

    /// The same op with `f64` for each of its float types.
    pub fn in_f64(self) -> Self {
        let wide = |it: Element| match it.is_float {
            true => Element { width: 64, kind: FloatKind::F64, ..it },
            false => it,
        };
        Self { from: wide(self.from), last: wide(self.last), to: wide(self.to), ..self }
    }

    /// An integer operand as a signed number.
    #[inline]
    pub fn signed(&self, bits: u128) -> i128 {
        integer::signed(bits, self.from.width)
    }

    /// The low bits of `value`, as an integer result.
    #[inline]
    pub fn wrap(&self, value: u128) -> u128 {
        value & integer::ones(self.to.width)
    }

    /// `result`, or poison if it breaks the op's promise not to overflow. The closures give the
    /// true result, unless even 128 bits cannot hold it.
    #[inline]
    pub fn without_overflow(
        &self,
        result: u128,
        signed: impl Fn() -> Option<i128>,
        unsigned: impl Fn() -> Option<u128>,
    ) -> Outcome {
        let result = self.wrap(result);
        let broken = self.overflow.contains(Overflow::NSW)
            && signed() != Some(integer::signed(result, self.to.width))
            || self.overflow.contains(Overflow::NUW) && unsigned() != Some(result);
        if broken { Err(Fault::Poison) } else { Ok(result) }
    }

    /// A float operand as an `f64`.
    #[inline]
    pub fn float(&self, bits: u128) -> f64 {
        float::to_f64(bits, self.from.kind)
    }

    /// The float result nearest to `value`.
    #[inline]
    pub fn round(&self, value: f64) -> Outcome {
        Ok(float::from_f64(value, self.to.kind))
    }

    #[inline]
    pub fn basic(&self, operation: Basic, operands: &[u128; 3]) -> Outcome {
        Ok(operation.apply(self.from.kind, operands))
    }

    #[inline]
    pub fn compare(&self, x: u128, y: u128) -> Option<Ordering> {
        float::compare(x, y, self.from.kind)
    }

    pub fn rounding(&self) -> Rounding {
        use Rounding::*;
        [ToNearestEven, Downward, Upward, TowardZero, ToNearestAway][self.mode as usize]
    }
}
