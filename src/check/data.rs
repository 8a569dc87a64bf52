//! The kinds of data that inputs are filled with.

use fastrand::Rng;

use crate::dialects::scalar::{Number, float, integer};
use crate::ir::Type;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    /// Both signs, and all digits of a float in use.
    Mixed,
    /// Small whole numbers, zero among them. Their sums are exact in any order.
    Whole,
    /// -1, 0 and 1, with so many zeros that even long sums of narrow floats are exact.
    Sparse,
    /// Both signs, and magnitudes far from 1.
    Wide,
    /// Shows up zero used as the padding of a maximum.
    Negative,
    /// Lets logarithms, roots and divisions through.
    Positive,
    /// Mixed, with a few zeros, infinities, NaNs and extreme integers.
    Special,
    /// Shows up +0.0 used as the identity of a sum.
    NegativeZeros,
    /// 1, 2, 3 and so on, which are easy to follow in a report.
    Counting,
}

/// About how many elements in a long row of [`Style::Sparse`] data are not zero.
const SPARSE_TERMS: f64 = 256.0;

/// An array that is being filled.
#[derive(Clone, Copy)]
pub struct Extent {
    pub count: usize,
    /// Its largest size.
    pub longest: i64,
}

impl Style {
    /// Scalar number `position` of an array. With a `limit`, an integer is from 0 to below it.
    pub fn scalar(
        self,
        rng: &mut Rng,
        ty: Type,
        (position, Extent { count, longest }): (usize, Extent),
        limit: Option<i64>,
    ) -> u128 {
        // Any more, and every sum would be NaN.
        let is_special = self == Self::Special && rng.usize(..count.max(1).isqrt() * 2) == 0;
        if let Some(kind) = ty.float_kind() {
            let value = match self {
                _ if is_special => {
                    [0.0, -0.0, f64::INFINITY, f64::NEG_INFINITY, f64::NAN][rng.usize(..5)]
                }
                Self::Mixed | Self::Special => rng.f64() * 4.0 - 2.0,
                Self::Whole => rng.i8(-3..=3).into(),
                Self::Sparse if rng.f64() * longest as f64 > SPARSE_TERMS => 0.0,
                Self::Sparse => [-1.0, -1.0, 0.0, 1.0, 1.0][rng.usize(..5)],
                Self::Wide => {
                    let reach = if kind.bits() > 16 { 10 } else { 5 };
                    (rng.f64() * 4.0 - 2.0) * 2f64.powi(rng.i32(-reach..=reach))
                }
                Self::Negative => -0.25 - rng.f64() * 1.5,
                Self::Positive => 0.25 + rng.f64() * 1.5,
                Self::NegativeZeros => -0.0,
                Self::Counting => (position % 9 + 1) as f64,
            };
            return float::from_f64(value, kind);
        }
        let value = match (self, limit) {
            (Self::Counting, Some(limit)) => position as i64 % limit,
            (Self::Positive, Some(limit @ 2..)) => rng.i64(1..limit),
            (_, Some(limit)) => rng.i64(0..limit),
            _ if is_special => {
                return [Number::Zero, Number::AllOnes, Number::Least, Number::Greatest]
                    [rng.usize(..4)]
                .bits(ty);
            }
            (Self::Mixed | Self::Special, _) => rng.i64(-200..=200),
            (Self::Wide, _) => rng.i64(-40_000..=40_000),
            (Self::Whole | Self::Sparse | Self::NegativeZeros, _) => rng.i64(-3..=3),
            (Self::Negative, _) => rng.i64(-100..0),
            (Self::Positive, _) => rng.i64(1..8),
            (Self::Counting, _) => position as i64 % 9 + 1,
        };
        i128::from(value) as u128 & integer::ones(ty.bits().unwrap_or(64).clamp(1, 128))
    }
}
