//! The cheaper `f32` forms that `fastmath<afn>` allows: about 18 good bits, and no denormal results
//! from exponentials. NaN and infinity still behave.

use std::f64::consts::{LN_2, LOG2_E};

use super::coefficients::{ERF_FAST, EXP2_FAST, LOG_FAST, TANH_FAST};
use super::log::{by_series, decompose};
use super::{OddRatio, Val, avx512, has_avx512, horner, pow::with_special_cases};

pub fn exp2(x: Val) -> Val {
    let of_fraction = |f| EXP2_FAST.at(f).fma(f, 1.0);
    if has_avx512(x) {
        // Both instructions round `x` down, and they are right for infinities.
        const DOWN_QUIETLY: i64 = 0b1001;
        let fraction = avx512("reduce", &[x], Some(DOWN_QUIETLY));
        return avx512("scalef", &[of_fraction(fraction), x], None);
    }
    // The ends of the range give the exponent fields of zero and of infinity.
    let x = x.at_most(128.0).at_least(-127.0);
    let whole = x.apply("floor", &[]);
    let biased_in_low_bits = (whole + f64::from((1 << 23) + 127)).to_bits();
    of_fraction(x - whole) * (biased_in_low_bits << 23).bitcast(x.ty)
}

pub fn log(x: Val) -> Val {
    let (exponent, f) = decompose(x);
    exponent.fma(LN_2, by_series(f, &LOG_FAST))
}

pub fn log2(x: Val) -> Val {
    let (exponent, f) = decompose(x);
    by_series(f, &LOG_FAST).fma(LOG2_E, exponent)
}

pub fn pow<'l>(x: Val<'l>, y: Val<'l>) -> Val<'l> {
    with_special_cases(x, y, |size| exp2(super::log2(size) * y))
}

pub fn tanh(x: Val) -> Val {
    TANH_FAST.at(x)
}

pub fn erf(x: Val) -> Val {
    ERF_FAST.at(x)
}

impl OddRatio {
    fn at<'l>(&self, x: Val<'l>) -> Val<'l> {
        let x = x.at_most(self.limit).at_least(-self.limit);
        let square = x * x;
        x * horner(square, self.numerator) / horner(square, self.denominator)
    }
}
