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

impl Style {
    /// Scalar number `position` of `count`. With a `limit`, an integer is from 0 to below it.
    pub fn scalar(
        self,
        rng: &mut Rng,
        ty: Type,
        (position, count): (usize, usize),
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
            (Self::Whole | Self::NegativeZeros, _) => rng.i64(-3..=3),
            (Self::Negative, _) => rng.i64(-100..0),
            (Self::Positive, _) => rng.i64(1..8),
            (Self::Counting, _) => position as i64 % 9 + 1,
        };
        i128::from(value) as u128 & integer::ones(ty.bits().unwrap_or(64).clamp(1, 128))
    }
}
