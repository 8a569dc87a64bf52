//! Exponentials, and `tanh`, which is made of one.

use std::f64::consts::LOG2_E;

use super::coefficients::{EXP, EXPM1};
use super::{LN_2, Val, Whole, by_precision, power_of_two, split};

/// `n` and `r` with `x = n ln 2 + r` and `|r| <= ln(2) / 2`.
fn reduce(x: Val) -> (Whole, Val) {
    let (n, [high, low]) = (Whole::nearest(x, LOG2_E), split(x, LN_2));
    (n, n.float.fma(-low, n.float.fma(-high, x)))
}

fn near_zero(r: Val) -> Val {
    EXP.at(r).fma(r, 1.0)
}

/// Beyond this the result is infinite, and below its negation zero.
pub(super) fn saturation(x: Val) -> f64 {
    by_precision(x, 105.0, 746.0)
}

pub fn exp(x: Val) -> Val {
    let (n, r) = reduce(x.at_most(saturation(x)).at_least(-saturation(x)));
    n.scale(near_zero(r))
}

/// `exp(high + low)`, where `low` is tiny and `high` is within [`saturation`].
pub(super) fn exp_of_sum<'l>(high: Val<'l>, low: Val<'l>) -> Val<'l> {
    let (n, r) = reduce(high);
    n.scale(near_zero(r + low))
}

pub fn exp2(x: Val) -> Val {
    let limit = saturation(x) * LOG2_E;
    let x = x.at_most(limit).at_least(-limit);
    let n = Whole::nearest(x, 1.0);
    n.scale(near_zero((x - n.float) * LN_2[0]))
}

/// `(exp(x) - 1) / 2^shift`, where `exp(x) / 2^shift` is a normal number.
fn shifted_expm1(x: Val, shift: i64) -> Val {
    let (n, r) = reduce(x);
    let power = power_of_two(n.int - shift, x.ty);
    (r * r).fma(EXPM1.at(r), r).fma(power, power - 0.5f64.powi(shift as i32))
}

pub fn expm1(x: Val) -> Val {
    // Halving keeps the largest finite results in range, but would round the smallest.
    let half = shifted_expm1(x.at_most(by_precision(x, 89.0, 710.0)).at_least(-40.0), 1);
    (half + half).unless(x.abs().lt(1e-20), x)
}

pub fn tanh(x: Val) -> Val {
    let size = x.abs().at_most(20.0);
    let grown = shifted_expm1(size + size, 0);
    (grown / (grown + 2.0)).with_sign_of(x)
}
