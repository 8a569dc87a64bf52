//! The `complex` ops as arithmetic on the two parts.
//!
//! Products are the plain formula, as in MLIR and NumPy, so an infinite factor may give NaN.
//! Quotients, moduli and roots are scaled, and overflow only where their results do. Parts
//! narrower than `f32` are widened for all but sums and products.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use super::Pieces;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpFPredicate as Is, FastMath};
use crate::dialects::complex::{self, Bitcast, Constant, Create};
use crate::dialects::math;
use crate::ir::{Builder, Op, OpDef, OpSpec, Type, Value};

/// Where the arithmetic goes, in what type and with what flags.
struct Site<'b, 'ir> {
    builder: RefCell<&'b mut Builder<'ir>>,
    ty: Type,
    flags: FastMath,
}

/// What [`Real`] needs of a [`Site`], without its lifetimes.
trait Emit {
    fn op(&self, def: &'static OpDef, operands: &[Value]) -> Value;
    fn number(&self, value: f64) -> Value;
    fn test(&self, left: Value, predicate: Is, right: Value) -> Value;
}

impl Emit for Site<'_, '_> {
    fn op(&self, def: &'static OpDef, operands: &[Value]) -> Value {
        let b = &mut **self.builder.borrow_mut();
        let op = b.op(OpSpec::new(def).operands(operands));
        arith::set_fastmath(b, op, self.flags);
        b.result(op)
    }

    fn number(&self, value: f64) -> Value {
        arith::float(&mut self.builder.borrow_mut(), value, self.ty)
    }

    fn test(&self, left: Value, predicate: Is, right: Value) -> Value {
        let b = &mut **self.builder.borrow_mut();
        let op = arith::CmpF::build(b, left, right, predicate);
        b.result(op)
    }
}

/// A float or a truth value whose operators build ops.
#[derive(Clone, Copy)]
struct Real<'s>(Value, &'s dyn Emit);

macro_rules! operators {
    ($($operator:ident $method:ident $def:ident),*) => {$(
        impl $operator for Real<'_> {
            type Output = Self;
            fn $method(self, other: Self) -> Self {
                self.with(&arith::$def, other)
            }
        }
    )*};
}

operators!(Add add ADDF, Sub sub SUBF, Mul mul MULF, Div div DIVF);

impl Neg for Real<'_> {
    type Output = Self;
    fn neg(self) -> Self {
        self.map(&arith::NEGF)
    }
}

impl Real<'_> {
    fn map(self, def: &'static OpDef) -> Self {
        Self(self.1.op(def, &[self.0]), self.1)
    }

    fn with(self, def: &'static OpDef, other: Self) -> Self {
        Self(self.1.op(def, &[self.0, other.0]), self.1)
    }

    fn number(self, value: f64) -> Self {
        Self(self.1.number(value), self.1)
    }

    fn is(self, predicate: Is, other: Self) -> Self {
        Self(self.1.test(self.0, predicate, other.0), self.1)
    }

    fn is_zero(self) -> Self {
        self.is(Is::Oeq, self.number(0.0))
    }

    fn pick(self, yes: Self, no: Self) -> Self {
        Self(self.1.op(arith::Select::DEF, &[self.0, yes.0, no.0]), self.1)
    }
}

type Pair<'s> = [Real<'s>; 2];

fn choose<'s>(condition: Real<'s>, yes: Pair<'s>, no: Pair<'s>) -> Pair<'s> {
    [0, 1].map(|part| condition.pick(yes[part], no[part]))
}

fn is_origin([x, y]: Pair) -> Real {
    x.is_zero().with(&arith::ANDI, y.is_zero())
}

fn product<'s>([a, b]: Pair<'s>, [c, d]: Pair<'s>) -> Pair<'s> {
    [a * c - b * d, b * c + a * d]
}

/// Smith's method: divides through by the larger part of the divisor.
fn quotient<'s>([a, b]: Pair<'s>, divisor @ [c, d]: Pair<'s>) -> Pair<'s> {
    let is_steep = c.map(&math::ABSF).is(Is::Olt, d.map(&math::ABSF));
    let ([p, q], [large, small]) =
        (choose(is_steep, [b, -a], [a, b]), choose(is_steep, [d, -c], divisor));
    let ratio = is_origin(divisor).pick(c.number(0.0), small / large);
    let scale = large + small * ratio;
    [(p + q * ratio) / scale, (q - p * ratio) / scale]
}

fn modulus(z: Pair) -> Real {
    let [x, y] = z.map(|part| part.map(&math::ABSF));
    let (large, small) = (x.with(&arith::MAXIMUMF, y), x.with(&arith::MINIMUMF, y));
    // Two zeros or two infinities have no quotient.
    let ratio = large.is(Is::Oeq, small).pick(x.number(1.0), small / large);
    large * (x.number(1.0) + ratio * ratio).map(&math::SQRT)
}

fn angle([x, y]: Pair) -> Real {
    y.with(&math::ATAN2, x)
}

fn sqrt(z @ [x, y]: Pair) -> Pair {
    let half = x.number(0.5);
    let large = (x.map(&math::ABSF) * half + modulus(z) * half).map(&math::SQRT);
    let small = large.is_zero().pick(large, y.map(&math::ABSF) * half / large);
    let [real, imaginary] = choose(x.is(Is::Olt, x.number(0.0)), [small, large], [large, small]);
    [real, imaginary.with(&math::COPYSIGN, y)]
}

fn exp([x, y]: Pair) -> Pair {
    let size = x.map(&math::EXP);
    [size * y.map(&math::COS), y.is_zero().pick(y, size * y.map(&math::SIN))]
}

fn expm1(z @ [x, y]: Pair) -> Pair {
    let sine = (y * y.number(0.5)).map(&math::SIN);
    [x.map(&math::EXPM1) * y.map(&math::COS) - y.number(2.0) * sine * sine, exp(z)[1]]
}

fn log(z: Pair) -> Pair {
    [modulus(z).map(&math::LOG), angle(z)]
}

fn log1p(z @ [x, y]: Pair) -> Pair {
    let ([far, angle], half) = (log([x + x.number(1.0), y]), x.number(0.5));
    let near = (x * (x + x.number(2.0)) + y * y).map(&math::LOG1P) * half;
    [modulus(z).is(Is::Olt, half).pick(near, far), angle]
}

/// Kahan's formula. Past 20 the real part changes nothing but would overflow.
fn tanh([x, y]: Pair) -> Pair {
    let x = x.with(&arith::MINIMUMF, x.number(20.0)).with(&arith::MAXIMUMF, x.number(-20.0));
    let (one, tangent, sinh) = (x.number(1.0), y.map(&math::TAN), x.map(&math::SINH));
    let scaled = (one + tangent * tangent) * sinh;
    let divisor = one + scaled * sinh;
    [scaled * x.map(&math::COSH) / divisor, tangent / divisor]
}

fn power<'s>(base: Pair<'s>, exponent: Pair<'s>) -> Pair<'s> {
    let [zero, one] = [0.0, 1.0].map(|value| base[0].number(value));
    let vanishes = is_origin(base).with(&arith::ANDI, exponent[0].is(Is::Ogt, zero));
    let general = choose(vanishes, [zero; 2], exp(product(exponent, log(base))));
    choose(is_origin(exponent), [one, zero], general)
}

/// `-i log((x + i y) / sqrt(x^2 + y^2))`
fn atan2<'s>(y: Pair<'s>, x: Pair<'s>) -> Pair<'s> {
    let (xx, yy) = (product(x, x), product(y, y));
    let [real, imaginary] =
        log(quotient([x[0] - y[1], x[1] + y[0]], sqrt([xx[0] + yy[0], xx[1] + yy[1]])));
    [imaginary, -real]
}

/// The one or two parts of what `def` gives. An op with one operand has it as `w` too.
fn compute<'s>(def: &OpDef, z @ [x, y]: Pair<'s>, w @ [u, v]: Pair<'s>) -> Vec<Real<'s>> {
    let pair = match &def.name[complex::DIALECT.len() + 1..] {
        "abs" => return vec![modulus(z)],
        "angle" => return vec![angle(z)],
        "eq" => return vec![x.is(Is::Oeq, u).with(&arith::ANDI, y.is(Is::Oeq, v))],
        "neq" => return vec![x.is(Is::Une, u).with(&arith::ORI, y.is(Is::Une, v))],
        "neg" => [-x, -y],
        "conj" => [x, -y],
        "add" => [x + u, y + v],
        "sub" => [x - u, y - v],
        "mul" => product(z, w),
        "div" => quotient(z, w),
        "sign" => {
            let size = modulus(z);
            choose(size.is_zero(), z, z.map(|part| part / size))
        }
        "sqrt" => sqrt(z),
        "rsqrt" => quotient([x.number(1.0), x.number(0.0)], sqrt(z)),
        "exp" => exp(z),
        "expm1" => expm1(z),
        "log" => log(z),
        "log1p" => log1p(z),
        "sin" => [x.map(&math::SIN) * y.map(&math::COSH), x.map(&math::COS) * y.map(&math::SINH)],
        "cos" => [x.map(&math::COS) * y.map(&math::COSH), -x.map(&math::SIN) * y.map(&math::SINH)],
        "tanh" => tanh(z),
        "tan" => {
            let [real, imaginary] = tanh([-y, x]);
            [imaginary, -real]
        }
        "pow" | "powi" => power(z, w),
        "atan2" => atan2(z, w),
        other => unreachable!("`complex.{other}` has no arithmetic"),
    };
    pair.into()
}

/// The parts of a complex number, or of an integer taken as one, in type `ty`.
fn parts(b: &mut Builder, number: Value, ty: Type) -> [Value; 2] {
    let parts = match b.defined_by::<Create>(number) {
        Some(known) => [known.real(b), known.imaginary(b)],
        None if b.ty(number).is_integer() => [number, arith::zero(b, ty)],
        None => [&complex::RE, &complex::IM].map(|def| b.value(def, &[number])),
    };
    parts.map(|part| arith::cast(b, part, ty, true))
}

fn arithmetic(b: &mut Builder, op: Op, part: Type) -> Value {
    use complex::{ADD, CONJ, MUL, NEG, SUB};
    let (def, operands) = (b.def(op), b.operands(op).to_vec());
    let keeps_type = part.bits() >= Some(32) || [&ADD, &SUB, &MUL, &NEG, &CONJ].contains(&def);
    let (ty, flags) = (if keeps_type { part } else { Type::F32 }, arith::fastmath(b, op));
    let first = parts(b, operands[0], ty);
    let second = operands.get(1).map_or(first, |&operand| parts(b, operand, ty));
    // A formula may pass through infinities and NaNs that it then leaves out.
    let site =
        Site { builder: RefCell::new(b), ty, flags: flags - FastMath::NNAN - FastMath::NINF };
    let [z, w] = [first, second].map(|parts| parts.map(|part| Real(part, &site)));
    let computed: Vec<Value> = compute(def, z, w).iter().map(|part| part.0).collect();
    match computed[..] {
        [only] => arith::cast(b, only, b.ty(b.result(op)), true),
        _ => {
            let parts = [0, 1].map(|at| arith::cast(b, computed[at], part, true));
            b.value(Create::DEF, &parts)
        }
    }
}

fn bitcast(b: &mut Builder, value: Value, to: Type, part: Type) -> Value {
    let bits = part.bits().expect("a part is a float");
    let (half, whole) = (Type::integer(bits), Type::integer(2 * bits));
    let shift = arith::int(b, bits.into(), whole);
    if b.ty(value).is_scalar() {
        let low = b.value_as(&arith::BITCAST, &[value], whole);
        let parts = [low, b.value(&arith::SHRUI, &[low, shift])].map(|bits| {
            let bits = arith::cast(b, bits, half, false);
            b.value_as(&arith::BITCAST, &[bits], part)
        });
        return b.value(Create::DEF, &parts);
    }
    let [low, high] = parts(b, value, part).map(|part| {
        let bits = b.value_as(&arith::BITCAST, &[part], half);
        arith::cast(b, bits, whole, false)
    });
    let high = b.value(&arith::SHLI, &[high, shift]);
    let both = b.value(&arith::ORI, &[low, high]);
    b.value_as(&arith::BITCAST, &[both], to)
}

pub(super) fn decompose(b: &mut Builder, op: Op) -> Result<Pieces> {
    let (operand, ty) = (b.operands(op).first().copied(), b.ty(b.result(op)));
    let part = ty.complex_part().or(operand.and_then(|operand| b.ty(operand).complex_part()));
    let result = match (operand, part.filter(|part| part.is_float())) {
        (Some(same), _) if b.is::<Bitcast>(op) && b.ty(same) == ty => same,
        (_, None) => return Err(b.error(op, "only complex numbers with float parts can be run")),
        (Some(operand), Some(part)) if b.is::<Bitcast>(op) => bitcast(b, operand, ty, part),
        (Some(_), Some(part)) => arithmetic(b, op, part),
        (None, _) => {
            let given = Constant(op).value(b);
            let parts = [0, 1].map(|at| arith::constant(b, given[at].clone()));
            b.value(Create::DEF, &parts)
        }
    };
    Ok(Pieces::of(vec![], result))
}
