//! `x` to the power of `y`.

use super::coefficients::ATANH_TAIL;
use super::exp::{exp_of_sum, saturation};
use super::log::decompose;
use super::{LN_2, Ty, Val, exp, log};

pub fn pow<'l>(x: Val<'l>, y: Val<'l>) -> Val<'l> {
    // The exponential magnifies the logarithm's error, which therefore needs extra bits.
    with_special_cases(x, y, |size| match x.ty.bits() {
        32 => exp(log(size.signed(Ty::F64)) * y.signed(Ty::F64)).signed(Ty::F32),
        _ => in_two_parts(size, y),
    })
}

/// Extends `positive`, which raises `|x|` to the power `y`, by the rules of C's `pow`.
pub(super) fn with_special_cases<'l>(
    x: Val<'l>,
    y: Val<'l>,
    positive: impl FnOnce(Val<'l>) -> Val<'l>,
) -> Val<'l> {
    let (size, whole) = (x.abs(), y.apply("trunc", &[]));
    let (is_whole, half) = (whole.eq(y), whole * 0.5);
    let is_odd = is_whole & half.apply("trunc", &[]).ne(half);
    let power = positive(size).unless(size.eq(1.0) & y.abs().eq(f64::INFINITY), 1.0);
    power
        .unless(is_odd, power.with_sign_of(x))
        .unless(x.lt(0.0) & size.lt(f64::INFINITY) & !is_whole, f64::NAN)
        .unless(x.eq(1.0) | y.eq(0.0), 1.0)
}

/// `a + b` and its rounding error, where `a` is zero or the larger.
fn exact_sum<'l>(a: Val<'l>, b: Val<'l>) -> (Val<'l>, Val<'l>) {
    let sum = a + b;
    (sum, a - sum + b)
}

/// `a * b` and its rounding error.
fn exact_product<'l>(a: Val<'l>, b: Val<'l>) -> (Val<'l>, Val<'l>) {
    let product = a * b;
    (product, a.fma(b, -product))
}

/// `x^y` in `f64`, with `ln x` carried as a sum of two numbers.
fn in_two_parts<'l>(x: Val<'l>, y: Val<'l>) -> Val<'l> {
    const TWO_THIRDS: [f64; 2] = [2.0 / 3.0, 3.700_743_415_417_188e-17];
    let constant = |value| x.ll.float(x.ty, value);
    let (exponent, f) = decompose(x);

    // ln(1 + f) = 2 s + 2/3 s^3 + ..., with s = f / (2 + f).
    let (divisor, divisor_low) = exact_sum(constant(2.0), f);
    let s = f / divisor;
    let s_low = (-s).fma(divisor_low, (-s).fma(divisor, f)) / divisor;
    let (square, square_low) = exact_product(s, s);
    let (cube, cube_low) = exact_product(square, s);
    let cube_low = (square * 3.0).fma(s_low, square_low.fma(s, cube_low));
    let (third, third_low) = exact_product(cube, constant(TWO_THIRDS[0]));
    let third_low = cube.fma(TWO_THIRDS[1], cube_low.fma(TWO_THIRDS[0], third_low));
    let tail = cube.fma(square * ATANH_TAIL.at(square), third_low);

    let (whole, whole_low) = exact_product(exponent, constant(LN_2[0]));
    let (partial, partial_low) = exact_sum(whole, s + s);
    let (high, high_low) = exact_sum(partial, third);
    let low = exponent.fma(LN_2[1], whole_low) + partial_low + high_low + s_low.fma(2.0, tail);
    let (high, low) = exact_sum(high, low);

    // The error terms are NaN where the logarithm is infinite.
    let high = high.unless(high.is_nan(), whole);
    let ((product, product_low), limit) = (exact_product(high, y), saturation(x));
    let product_low = low.fma(y, product_low).unless(!product.abs().lt(limit), 0.0);
    exp_of_sum(product.at_most(limit).at_least(-limit), product_low)
}
