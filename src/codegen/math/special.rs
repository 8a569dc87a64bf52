//! Sine, cosine, tangent and the error function.

use std::f64::consts::{FRAC_1_PI, PI};

use super::coefficients::{ERF_LARGE, ERF_SINGLE, ERF_SMALL, SIN, TAN};
use super::{Val, Whole, by_precision, exp, unless_beyond};

/// `size - turns * pi`.
fn reduced<'l>(size: Val<'l>, turns: Val<'l>) -> Val<'l> {
    let single = [f64::from(PI as f32), -8.742_277_657_347_586e-8, -3.430_249_020_011_763_7e-15];
    let double = [PI, 1.224_646_799_147_353_2e-16, -2.994_769_809_718_339_7e-33];
    let parts = by_precision(size, single, double);
    parts.iter().fold(size, |rest, part| turns.fma(-part, rest))
}

/// `sin(size - turns * pi)`, which lies within a quarter turn of zero, negated if `flips` is odd.
fn sine_after<'l>(size: Val<'l>, turns: Val<'l>, flips: Val<'l>) -> Val<'l> {
    let r = reduced(size, turns);
    let square = r * r;
    let sine = (r * square).fma(SIN.at(square), r);
    (sine.to_bits() ^ (flips << i64::from(size.ty.bits() - 1))).bitcast(size.ty)
}

/// `near`, but the C library's answer in lanes so large that three parts of pi are too few.
fn unless_huge<'l>(name: &str, x: Val<'l>, near: Val<'l>) -> Val<'l> {
    unless_beyond(by_precision(x, 131_072.0, 8_388_608.0), name, x, near)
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

pub fn tan(x: Val) -> Val {
    let size = x.abs();
    let quarters = Whole::nearest(size, 2.0 * FRAC_1_PI);
    let r = reduced(size, quarters.float * 0.5);
    let square = r * r;
    let near = (r * square).fma(TAN.at(square), r);
    let is_odd = !(quarters.int & 1).below_unsigned(1);
    let near = near.unless(is_odd, x.ll.float(x.ty, -1.0) / near);
    unless_huge("tan", x, near * x.ll.float(x.ty, 1.0).with_sign_of(x))
}

pub fn erf(x: Val) -> Val {
    if x.ty.bits() == 32 {
        return ERF_SINGLE.at(x);
    }
    let size = x.abs();
    let small = x.fma(ERF_SMALL.at(x * x), x);
    let complement = exp(ERF_LARGE.at(size.at_most(6.0) - 1.0));
    small.unless(size.ge(1.0), (-complement + 1.0).with_sign_of(x))
}
