//! Inline math functions for `f32` and `f64`, the same for scalars and vectors of any length.
//!
//! Each is within 4 ULP and gives the same bits on every target. The `fast` forms, for `afn`,
//! are `f32` only. `docs/native-code.md` has the bounds.

mod angles;
mod coefficients;
mod exp;
pub mod fast;
mod hyperbolic;
mod log;
mod pieces;
mod pow;
mod special;

pub use angles::{acos, asin, atan, atan2};
pub use exp::{exp, exp2, expm1, tanh};
pub use hyperbolic::{acosh, asinh, atanh, cosh, sinh};
pub use log::{log, log1p, log2, log10};
pub use pow::pow;
pub use special::{cos, erf, sin, tan};

use super::llvm::{Ty, Val};
use pieces::OddPieces;

/// A polynomial for each precision, lowest power first.
pub struct Series {
    single: &'static [f64],
    double: &'static [f64],
}

/// `x * numerator(x^2) / denominator(x^2)`, constant beyond `limit`.
pub struct OddRatio {
    limit: f64,
    numerator: &'static [f64],
    denominator: &'static [f64],
}

impl Series {
    fn at<'l>(&self, x: Val<'l>) -> Val<'l> {
        horner(x, by_precision(x, self.single, self.double))
    }
}

fn horner<'l>(x: Val<'l>, coefficients: &[f64]) -> Val<'l> {
    let (&highest, rest) = coefficients.split_last().expect("the series has this precision");
    rest.iter().rev().fold(x.ll.float(x.ty, highest), |sum, &next| sum.fma(x, next))
}

fn by_precision<T>(x: Val, single: T, double: T) -> T {
    if x.ty.bits() == 32 { single } else { double }
}

/// The bits after the binary point.
fn fraction_bits(x: Val) -> i64 {
    by_precision(x, 23, 52)
}

fn exponent_bias(x: Val) -> i64 {
    by_precision(x, 127, 1023)
}

/// A constant as the sum of one number of `x`'s precision and a much smaller rest.
fn split(x: Val, [nearest, rest]: [f64; 2]) -> [f64; 2] {
    let high = by_precision(x, f64::from(nearest as f32), nearest);
    [high, nearest - high + rest]
}

/// `ln 2`, and what `f64` leaves of it.
const LN_2: [f64; 2] = [std::f64::consts::LN_2, 2.319_046_813_846_299_6e-17];

/// A small whole number.
#[derive(Clone, Copy)]
struct Whole<'l> {
    float: Val<'l>,
    int: Val<'l>,
}

impl<'l> Whole<'l> {
    /// The nearest to `x * factor`. Adding a large number leaves it in the low bits of the sum.
    fn nearest(x: Val<'l>, factor: f64) -> Self {
        let large = x.ll.float(x.ty, (3i64 << (fraction_bits(x) - 1)) as f64);
        let sum = x.fma(factor, large);
        Self { float: sum - large, int: sum.to_bits() - large.to_bits() }
    }

    /// `x * 2^self`, rounded once even where it is denormal or overflows.
    fn scale(self, x: Val<'l>) -> Val<'l> {
        if has_avx512(x) {
            return avx512("scalef", &[x, self.float], None);
        }
        let half = self.int >> 1;
        x * power_of_two(half, x.ty) * power_of_two(self.int - half, x.ty)
    }
}

/// `2^exponent`, for an integer in the range of normal numbers.
fn power_of_two(exponent: Val, ty: Ty) -> Val {
    ((exponent + exponent_bias(exponent)) << fraction_bits(exponent)).bitcast(ty)
}

/// Scalars take the portable forms, which LLVM can vectorize.
fn has_avx512(x: Val) -> bool {
    x.ty.is_vector() && x.ll.target.has("avx512dq")
}

/// Runs the AVX-512 instruction `v<name>ps` or `v<name>pd` on values of any length.
pub fn avx512<'l>(name: &str, operands: &[Val<'l>], immediate: Option<i64>) -> Val<'l> {
    const CURRENT_ROUNDING: i64 = 4;
    let (ll, lanes) = (operands[0].ll, 512 / operands[0].ty.bits());
    let name = format!("x86.avx512.mask.{name}.{}.512", by_precision(operands[0], "ps", "pd"));
    ll.in_pieces(operands, lanes, |pieces| {
        let (ty, mut arguments) = (pieces[0].ty, pieces.to_vec());
        arguments.extend(immediate.map(|immediate| ll.int(Ty::I32, immediate)));
        arguments.extend([ll.zero(ty), ll.int(Ty::int(lanes), -1)]);
        arguments.push(ll.int(Ty::I32, CURRENT_ROUNDING));
        ll.intrinsic(&name, &[], &arguments, ty)
    })
}

/// `near`, but the C library's answer in the lanes where `x` is larger than `limit`.
fn unless_beyond<'l>(limit: f64, name: &str, x: Val<'l>, near: Val<'l>) -> Val<'l> {
    let is_beyond = x.abs().gt(limit);
    x.ll.rarely(is_beyond.any(), near, || near.unless(is_beyond, libm(name, &[x])))
}

/// Calls the C library's `name` (for `double`, so `sin` and not `sinf`) on each lane.
pub fn libm<'l>(name: &str, operands: &[Val<'l>]) -> Val<'l> {
    let (ll, element) = (operands[0].ll, operands[0].ty.element());
    let suffix = match element.bits() {
        32 => "f",
        64 => "",
        80 => "l",
        _ => "f128",
    };
    ll.lane_by_lane(operands, |lanes| ll.call_c(&format!("{name}{suffix}"), lanes, &[element])[0])
}
