//! Sine, cosine and the error function.

use std::f64::consts::{FRAC_1_PI, PI};

use super::coefficients::{ERF_LARGE, ERF_SMALL, SIN};
use super::{Val, Whole, by_precision, exp, libm};

/// `sin(size - turns * pi)`, which lies within a quarter turn of zero, negated if `flips` is odd.
fn sine_after<'l>(size: Val<'l>, turns: Val<'l>, flips: Val<'l>) -> Val<'l> {
    let single = [f64::from(PI as f32), -8.742_277_657_347_586e-8, -3.430_249_020_011_763_7e-15];
    let double = [PI, 1.224_646_799_147_353_2e-16, -2.994_769_809_718_339_7e-33];
    let parts = by_precision(size, single, double);
    let r = parts.iter().fold(size, |rest, part| turns.fma(-part, rest));
    let square = r * r;
    let sine = (r * square).fma(SIN.at(square), r);
    (sine.to_bits() ^ (flips << i64::from(size.ty.bits() - 1))).bitcast(size.ty)
}

/// `near`, but the C library's answer in lanes so large that three parts of pi are too few.
fn unless_huge<'l>(name: &str, x: Val<'l>, near: Val<'l>) -> Val<'l> {
    let is_huge = x.abs().gt(by_precision(x, 131_072.0, 8_388_608.0));
    x.ll.rarely(is_huge.any(), near, || near.unless(is_huge, libm(name, &[x])))
}

pub fn sin(x: Val) -> Val {
    let size = x.abs();
    let n = Whole::nearest(size, FRAC_1_PI);
    let is_negative = x.to_bits().shift_right_unsigned(i64::from(x.ty.bits() - 1));
    unless_huge("sin", x, sine_after(size, n.float, n.int ^ is_negative))
}

pub fn cos(x: Val) -> Val {
    let size = x.abs();
    let n = Whole::nearest(size.fma(FRAC_1_PI, 0.5), 1.0);
    // Near zero the sine's polynomial is at the end of its range, and could miss 1 by a bit.
    let near = sine_after(size, n.float - 0.5, n.int).at_most(1.0).at_least(-1.0);
    unless_huge("cos", x, near.unless(size.lt(by_precision(x, 2.4e-4, 1e-8)), 1.0))
}

pub fn erf(x: Val) -> Val {
    let size = x.abs();
    let small = x.fma(ERF_SMALL.at(x * x), x);
    let complement = exp(ERF_LARGE.at(size.at_most(by_precision(x, 4.0, 6.0)) - 1.0));
    small.unless(size.ge(1.0), (-complement + 1.0).with_sign_of(x))
}
