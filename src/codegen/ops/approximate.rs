//! The shortcuts that an op's `fastmath` flags or constants allow, and that LLVM does not take.

use std::f64::consts::{LOG2_E, LOG10_2};

use super::Emitter;
use super::floats::{llvm_flags, operands};
use crate::codegen::llvm::Val;
use crate::codegen::math::fast;
use crate::codegen::small_floats::widen;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::scalar::float;
use crate::dialects::{math, vector};
use crate::ir::{Ir, Op, OpDef, Traits, Type, Value};

/// How many ops deep an exponential's argument is searched for a polynomial.
const DEPTH: u32 = 6;

/// A faster form of float `op`, if it has one. Narrow results are left as `f32`.
pub fn shortcut<'l>(e: &Emitter<'_, 'l>, op: Op) -> Option<Val<'l>> {
    let (ir, flags) = (e.ir, arith::fastmath(e.ir, op));
    let (def, first) = (ir.def(op), ir.operands(op)[0]);
    if *def == arith::DIVF && flags.contains(FastMath::ARCP) {
        return times_reciprocal(e, op);
    }
    if *def == arith::ADDF && flags.contains(FastMath::REASSOC) {
        return one_plus_tanh(e, op);
    }
    if *def == math::POWF
        && let Some(power) = small_power(e, op)
    {
        return Some(power);
    }
    if !flags.contains(FastMath::AFN) || ir.ty(first).element().bits()? > 32 {
        return None;
    }
    let x = || operands(e, op);
    Some(match def {
        _ if *def == math::EXP => fast::exp2(scaled(e, first, LOG2_E)),
        _ if *def == math::EXP2 => fast::exp2(x()[0]),
        _ if *def == math::LOG => fast::log(x()[0]),
        _ if *def == math::LOG2 => fast::log2(x()[0]),
        _ if *def == math::LOG10 => fast::log2(x()[0]) * LOG10_2,
        _ if *def == math::TANH => fast::tanh(x()[0]),
        _ if *def == math::ERF => fast::erf(x()[0]),
        _ if *def == math::POWF => fast::pow(x()[0], x()[1]),
        _ => return None,
    })
}

/// The common constant powers, which need no logarithm and no flag: they round at most twice.
fn small_power<'l>(e: &Emitter<'_, 'l>, op: Op) -> Option<Val<'l>> {
    let (exponent, x) = (number(e.ir, e.ir.operands(op)[1])?, operands(e, op)[0]);
    let one = e.ll.float(x.ty, 1.0);
    // Unlike `sqrt`, `pow` makes +0 of -0 and infinity of its negation.
    let root = || x.apply("sqrt", &[]).abs().unless(x.eq(f64::NEG_INFINITY), f64::INFINITY);
    Some(match exponent {
        _ if x.ty.bits() > 64 => return None,
        -1.0 => one / x,
        -0.5 => one / root(),
        0.5 => root(),
        1.0 => x,
        2.0 => x * x,
        3.0 => x * x * x,
        _ => return None,
    })
}

/// `x * (1 / y)`, where the reciprocal can leave a loop or serve other divisions.
fn times_reciprocal<'l>(e: &Emitter<'_, 'l>, op: Op) -> Option<Val<'l>> {
    let (ir, divisor) = (e.ir, e.ir.operands(op)[1]);
    let source = ir.defined_by::<vector::Broadcast>(divisor).map_or(divisor, |it| it.source(ir));
    let innermost = ir.ancestry(op).find(|&outer| ir.has(outer, Traits::LOOP));
    let is_invariant = innermost.is_some_and(|it| !ir.is_defined_in(source, it));
    let is_shared = ir.users(divisor).filter(|&user| *ir.def(user) == arith::DIVF).nth(1).is_some();
    (is_invariant || is_shared).then(|| {
        // With `reassoc`, LLVM would make one division of the two again.
        let (x, flags) = (operands(e, op), arith::fastmath(ir, op) - FastMath::REASSOC);
        (x[0] * (e.ll.float(x[1].ty, 1.0) / x[1])).with_flags(llvm_flags(flags))
    })
}

/// `1 + tanh(u)` as `2 / (1 + exp(-2 u))`: shorter, and accurate even where the sum is tiny.
fn one_plus_tanh<'l>(e: &Emitter<'_, 'l>, op: Op) -> Option<Val<'l>> {
    let (ir, &[left, right]) = (e.ir, e.ir.operands(op)) else { return None };
    let is_one = |value| number(ir, value) == Some(1.0);
    let other = if is_one(left) { right } else { is_one(right).then_some(left)? };
    let tanh = defined_by(ir, other, &math::TANH, FastMath::AFN)?;
    let is_here = e.is_bound(ir.operands(tanh)[0]);
    if ir.ty(other).element() != Type::F32 || ir.single_user(other).is_none() || !is_here {
        return None;
    }
    let divisor = fast::exp2(scaled(e, ir.operands(tanh)[0], -2.0 * LOG2_E)) + 1.0;
    // The flag lets LLVM move a factor of the result into the numerator.
    Some((e.ll.float(divisor.ty, 2.0) / divisor).with_flags(llvm_flags(FastMath::REASSOC)))
}

fn defined_by(ir: &Ir, value: Value, def: &OpDef, flags: FastMath) -> Option<Op> {
    ir.defining_op(value).filter(|&op| ir.def(op) == def && arith::fastmath(ir, op).contains(flags))
}

/// The finite constant in every lane of `value`.
fn number(ir: &Ir, value: Value) -> Option<f64> {
    let source = ir.defined_by::<vector::Broadcast>(value).map_or(value, |it| it.source(ir));
    let (bits, kind) = (ir.constant(source)?.splat_bits()?, ir.ty(value).element().float_kind()?);
    Some(float::to_f64(bits, kind)).filter(|number| number.is_finite())
}

/// `value * factor`. If `value` is a polynomial without a constant term, the factor goes into its
/// coefficients. Folding it into a constant term would cost bits where the terms cancel.
fn scaled<'l>(e: &Emitter<'_, 'l>, value: Value, factor: f64) -> Val<'l> {
    let get = |value| widen(e.get(value), e.ir.ty(value));
    let Polynomial { variable, terms } = Polynomial::of(e.ir, value, DEPTH);
    let is_usable = |term: &f64| *term == 0.0 || ((term * factor) as f32).is_normal();
    let is_foldable = terms[0] == 0.0 && terms.last() != Some(&0.0) && terms.iter().all(is_usable);
    let Some(x) = variable.filter(|&it| is_foldable && e.is_bound(it)).map(get) else {
        return get(value) * factor;
    };
    let is_odd = terms.iter().step_by(2).all(|&term| term == 0.0);
    let (power, stride) = if is_odd { (x * x, 2) } else { (x, 1) };
    let mut coefficients = terms[1..].iter().step_by(stride).rev().map(|term| term * factor);
    let highest = e.ll.float(x.ty, coefficients.next().unwrap_or(0.0));
    let step = |sum: Val<'l>, next| if next == 0.0 { sum * power } else { sum.fma(power, next) };
    coefficients.fold(highest, step) * x
}

/// Coefficients, lowest power first. A constant has no variable.
struct Polynomial {
    variable: Option<Value>,
    terms: Vec<f64>,
}

impl Polynomial {
    const MAX_TERMS: usize = 8;

    /// `value` in terms of the first value that is not made by reassociable arithmetic.
    fn of(ir: &Ir, value: Value, depth: u32) -> Self {
        if let Some(number) = number(ir, value) {
            return Self { variable: None, terms: vec![number] };
        }
        let itself = || Self { variable: Some(value), terms: vec![0.0, 1.0] };
        depth.checked_sub(1).and_then(|depth| Self::expand(ir, value, depth)).unwrap_or_else(itself)
    }

    fn expand(ir: &Ir, value: Value, depth: u32) -> Option<Self> {
        let side = |op: Op, position: usize| Self::of(ir, ir.operands(op)[position], depth);
        if let Some(negation) = defined_by(ir, value, &arith::NEGF, FastMath::empty()) {
            return side(negation, 0).times(&Self { variable: None, terms: vec![-1.0] });
        }
        let made_by = |def| defined_by(ir, value, def, FastMath::REASSOC);
        if let Some(product) = made_by(&arith::MULF) {
            return side(product, 0).times(&side(product, 1));
        }
        let sum = made_by(&arith::ADDF)?;
        let (left, right) = (side(sum, 0), side(sum, 1));
        let term = |power| [&left, &right].iter().filter_map(|side| side.terms.get(power)).sum();
        let terms = (0..left.terms.len().max(right.terms.len())).map(term).collect();
        Some(Self { variable: left.shared_variable(&right)?, terms })
    }

    fn shared_variable(&self, other: &Self) -> Option<Option<Value>> {
        let differ = self.variable.zip(other.variable).is_some_and(|(one, other)| one != other);
        (!differ).then_some(self.variable.or(other.variable))
    }

    /// Unless both are sums: multiplying those out can turn a harmless difference into a large one.
    fn times(&self, other: &Self) -> Option<Self> {
        let is_sum = |side: &Self| side.terms.iter().filter(|&&term| term != 0.0).count() > 1;
        let mut terms = vec![0.0; self.terms.len() + other.terms.len() - 1];
        if is_sum(self) && is_sum(other) || terms.len() > Self::MAX_TERMS {
            return None;
        }
        for (power, left) in self.terms.iter().enumerate() {
            for (sum, right) in terms[power..].iter_mut().zip(&other.terms) {
                *sum += left * right;
            }
        }
        Some(Self { variable: self.shared_variable(other)?, terms })
    }
}
