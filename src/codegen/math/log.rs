//! Logarithms.

use std::f64::consts::{LN_2, LOG2_E, LOG10_2, LOG10_E};

use super::coefficients::{ATANH, LOG};
use super::{Series, Ty, Val, avx512, by_precision, fraction_bits, has_avx512, split};

/// `e` and `f` with `x = 2^e (1 + f)` and `-1/4 <= f < 1/2`. Where `x` is zero, infinite, negative
/// or NaN, `e + f` is its logarithm.
pub(super) fn decompose(x: Val) -> (Val, Val) {
    if has_avx512(x) {
        const FROM_THREE_QUARTERS_OR_NAN: i64 = 0b1111;
        let mantissa = avx512("getmant", &[x], Some(FROM_THREE_QUARTERS_OR_NAN));
        let exponent = avx512("getexp", &[x], None) - avx512("getexp", &[mantissa], None);
        return (exponent, mantissa - 1.0);
    }
    let (ll, fraction) = (x.ll, fraction_bits(x));
    let is_denormal = x.lt(by_precision(x, f32::MIN_POSITIVE.into(), f64::MIN_POSITIVE));
    let bits = x.unless(is_denormal, x * (1i64 << fraction) as f64).to_bits();
    let whole = (bits - ll.float(x.ty, 0.75).to_bits()) >> fraction;
    let mantissa = (bits - (whole << fraction)).bitcast(x.ty);
    let exponent = whole.signed(Ty::I32).signed(x.ty);
    let exponent = exponent
        .unless(is_denormal, exponent - fraction as f64)
        .unless(x.eq(f64::INFINITY), x)
        .unless(x.eq(0.0), f64::NEG_INFINITY)
        .unless(!x.ge(0.0), f64::NAN);
    (exponent, mantissa - 1.0)
}

/// `ln(1 + f)` by a polynomial.
pub(super) fn by_series<'l>(f: Val<'l>, series: &Series) -> Val<'l> {
    (f * f).fma(series.at(f), f)
}

/// `ln(1 + f)` for the `f` of [`decompose`].
fn near_one(f: Val) -> Val {
    if f.ty.bits() == 32 {
        return by_series(f, &LOG);
    }
    // It is `2 atanh(s)`, and `2 s = f - s f`, which keeps the error of `s` out of the first term.
    let s = f / (f + 2.0);
    let square = s * s;
    s.fma(square.fma(ATANH.at(square), -f), f)
}

pub fn log(x: Val) -> Val {
    let (exponent, f) = decompose(x);
    exponent.fma(LN_2, near_one(f))
}

pub fn log2(x: Val) -> Val {
    let (exponent, f) = decompose(x);
    near_one(f).fma(LOG2_E, exponent)
}

pub fn log10(x: Val) -> Val {
    // The low part makes powers of ten come out whole. It must not turn infinity into NaN.
    let [high, low] = split(x, [LOG10_2, -2.803_728_127_785_170_4e-18]);
    let (exponent, f) = decompose(x);
    let finite = exponent.at_most(2048.0).at_least(-2048.0);
    exponent.fma(high, near_one(f).fma(LOG10_E, finite * low))
}

pub fn log1p(x: Val) -> Val {
    let sum = x + 1.0;
    let lost = (x - (sum - 1.0)) / sum;
    (log(sum) + lost.unless(lost.is_nan(), 0.0)).unless(x.eq(0.0), x)
}
