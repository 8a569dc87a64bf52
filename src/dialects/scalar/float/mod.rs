//! Arithmetic on, and conversions between, the bit patterns of every [`FloatKind`].

mod format;

use std::cmp::Ordering;

use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};

pub use self::format::{Format, Specials};
use self::format::{Magnitude, Unpacked};
use super::integer;
use crate::dialects::arith::Rounding;
use crate::ir::FloatKind;

/// Exact for all kinds but `f80` and `f128`.
#[inline]
pub fn to_f64(bits: u128, kind: FloatKind) -> f64 {
    match kind {
        FloatKind::F32 => f32::from_bits(bits as u32).into(),
        FloatKind::F64 => f64::from_bits(bits as u64),
        _ => f64::from_bits(convert(bits, kind, FloatKind::F64, Rounding::ToNearestEven) as u64),
    }
}

/// The nearest value of `kind`.
#[inline]
pub fn from_f64(value: f64, kind: FloatKind) -> u128 {
    match kind {
        FloatKind::F32 => (value as f32).to_bits().into(),
        FloatKind::F64 => value.to_bits().into(),
        _ => convert(value.to_bits().into(), FloatKind::F64, kind, Rounding::ToNearestEven),
    }
}

pub fn convert(bits: u128, from: FloatKind, to: FloatKind, rounding: Rounding) -> u128 {
    Format::of(to).pack(Format::of(from).unpack(bits), rounding)
}

/// The value nearest to the integer with this sign and magnitude.
pub fn from_integer(negative: bool, magnitude: u128, kind: FloatKind) -> u128 {
    let magnitude = Magnitude::Finite { significand: magnitude, exponent: 0 };
    Format::of(kind).pack(Unpacked { negative, magnitude }, Rounding::ToNearestEven)
}

/// The value rounded toward zero, as an integer of `width` bits, if it fits.
pub fn to_integer(bits: u128, kind: FloatKind, width: u32, signed: bool) -> Option<u128> {
    let Unpacked { negative, magnitude } = Format::of(kind).unpack(bits);
    let Magnitude::Finite { significand, exponent } = magnitude else { return None };
    let whole = match u32::try_from(exponent) {
        Ok(up) => (up <= significand.leading_zeros()).then(|| significand.unbounded_shl(up))?,
        Err(_) => significand.unbounded_shr(exponent.unsigned_abs()),
    };
    let limit = match (signed, negative) {
        (true, _) => (integer::ones(width) >> 1) + u128::from(negative),
        (false, true) => 0,
        (false, false) => integer::ones(width),
    };
    let value = if negative { whole.wrapping_neg() } else { whole };
    (whole <= limit).then_some(value & integer::ones(width))
}

/// The value of a decimal literal. As in MLIR, it is rounded to an `f64` on the way.
pub fn from_text(text: &str, kind: FloatKind) -> Option<u128> {
    text.parse().ok().map(|value| from_f64(value, kind))
}

/// A short MLIR literal that reads back as exactly `bits`: decimal if there is one, else hex.
pub fn to_text(bits: u128, kind: FloatKind) -> String {
    let value = to_f64(bits, kind);
    let reads_back = |text: &String| value.is_finite() && from_text(text, kind) == Some(bits);
    let short = Some(format!("{:?}", value as f32)).filter(reads_back);
    match short.or_else(|| Some(format!("{value:?}")).filter(reads_back)) {
        Some(text) if text.contains('.') => text,
        Some(text) => text.replace('e', ".0e"),
        None => format!("0x{bits:0digits$X}", digits = kind.bits().div_ceil(4) as usize),
    }
}

/// The largest finite value.
pub fn largest(kind: FloatKind) -> u128 {
    Format::of(kind).largest()
}

/// Infinity, or for a kind with none the largest finite value.
pub fn top(kind: FloatKind) -> u128 {
    let infinity = from_f64(f64::INFINITY, kind);
    if is_infinite(infinity, kind) { infinity } else { largest(kind) }
}

/// The distance from 1 to the next value.
pub fn epsilon(kind: FloatKind) -> f64 {
    0.5f64.powi(Format::of(kind).fraction_bits as i32)
}

#[inline]
pub fn is_nan(bits: u128, kind: FloatKind) -> bool {
    to_f64(bits, kind).is_nan()
}

pub fn is_infinite(bits: u128, kind: FloatKind) -> bool {
    matches!(Format::of(kind).unpack(bits).magnitude, Magnitude::Infinite)
}

pub fn is_normal(bits: u128, kind: FloatKind) -> bool {
    let format = Format::of(kind);
    matches!(format.unpack(bits).magnitude,
        Magnitude::Finite { significand, .. } if significand >> format.fraction_bits != 0)
}

#[inline]
pub fn is_negative(bits: u128, kind: FloatKind) -> bool {
    bits >> (kind.bits() - 1) == 1 && kind != FloatKind::F8E8M0FNU
}

/// `bits` with the given sign, where the kind has such a value.
pub fn with_sign(bits: u128, negative: bool, kind: FloatKind) -> u128 {
    Format::of(kind).with_sign(bits, negative)
}

/// `None` if either is NaN. The two zeros are equal.
#[inline]
pub fn compare(x: u128, y: u128, kind: FloatKind) -> Option<Ordering> {
    match kind {
        FloatKind::F80 => X87DoubleExtended::from_bits(x).partial_cmp(&Float::from_bits(y)),
        FloatKind::F128 => Quad::from_bits(x).partial_cmp(&Float::from_bits(y)),
        _ => to_f64(x, kind).partial_cmp(&to_f64(y, kind)),
    }
}

/// Whichever of `x` and `y` is on the `wanted` side of the other, counting -0 below +0. If just
/// one is NaN, `nan_wins` says which that is.
pub fn extreme(x: u128, y: u128, kind: FloatKind, wanted: Ordering, nan_wins: bool) -> u128 {
    let by_sign = || is_negative(y, kind).cmp(&is_negative(x, kind));
    let first = match compare(x, y, kind) {
        Some(order) => order.then_with(by_sign) == wanted,
        None => is_nan(x, kind) == nan_wins,
    };
    if first { x } else { y }
}

/// The operations that are correctly rounded in every kind.
#[derive(Clone, Copy)]
pub enum Basic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    MultiplyAdd,
}

impl Basic {
    #[inline(always)]
    pub fn apply(self, kind: FloatKind, operands: &[u128; 3]) -> u128 {
        macro_rules! natively {
            ($read:expr) => {{
                let [x, y, z] = *operands;
                match self {
                    Self::Add => $read(x) + $read(y),
                    Self::Subtract => $read(x) - $read(y),
                    Self::Multiply => $read(x) * $read(y),
                    Self::Divide => $read(x) / $read(y),
                    Self::Remainder => $read(x) % $read(y),
                    Self::MultiplyAdd => $read(x).mul_add($read(y), $read(z)),
                }
            }};
        }
        match kind {
            FloatKind::F32 => natively!(|bits| f32::from_bits(bits as u32)).to_bits().into(),
            FloatKind::F80 => self.in_software::<X87DoubleExtended>(operands),
            FloatKind::F128 => self.in_software::<Quad>(operands),
            // An `f64` has over twice the digits of a narrower kind, so rounding twice is harmless.
            _ => from_f64(natively!(|bits| to_f64(bits, kind)), kind),
        }
    }

    fn in_software<F: Float>(self, operands: &[u128; 3]) -> u128 {
        let [x, y, z] = operands.map(F::from_bits);
        let result = match self {
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide => x / y,
            Self::Remainder => x.c_fmod(y),
            Self::MultiplyAdd => x.mul_add(y, z),
        };
        result.value.to_bits()
    }
}
