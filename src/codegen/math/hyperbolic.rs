//! The hyperbolic sine and cosine, and the inverse hyperbolic functions.

use super::{Val, by_precision, exp, expm1, log1p, unless_beyond};

/// Up to here `exp` is finite.
fn exp_limit(x: Val) -> f64 {
    by_precision(x, 88.0, 709.0)
}

/// Up to here a square is finite.
const SQUARE_LIMIT: f64 = 1e18;

pub fn sinh(x: Val) -> Val {
    let grown = expm1(x.abs());
    let near = ((grown + grown / (grown + 1.0)) * 0.5).with_sign_of(x);
    unless_beyond(exp_limit(x), "sinh", x, near)
}

pub fn cosh(x: Val) -> Val {
    let grown = exp(x.abs());
    unless_beyond(exp_limit(x), "cosh", x, grown.fma(0.5, x.ll.float(x.ty, 0.5) / grown))
}

pub fn asinh(x: Val) -> Val {
    let size = x.abs();
    let near = log1p(size.fma(size / (size.fma(size, 1.0).apply("sqrt", &[]) + 1.0), size));
    unless_beyond(SQUARE_LIMIT, "asinh", x, near.with_sign_of(x))
}

pub fn acosh(x: Val) -> Val {
    let near = log1p(x - 1.0 + x.fma(x, -1.0).apply("sqrt", &[]));
    unless_beyond(SQUARE_LIMIT, "acosh", x, near.unless(x.lt(1.0), f64::NAN))
}

pub fn atanh(x: Val) -> Val {
    let size = x.abs();
    (log1p((size + size) / (-size + 1.0)) * 0.5).with_sign_of(x)
}
