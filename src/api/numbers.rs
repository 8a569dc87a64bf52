//! Numbers of any scalar type, for hosts whose own types are not the payload's.

use std::str::FromStr;

use crate::diagnostic::{Error, Result};
use crate::dialects::scalar::{float, integer, is_evaluable};
use crate::ir::Type;
use crate::runtime::Datum;

impl Datum {
    /// The nearest value of the float type `ty`.
    pub fn float(value: f64, ty: Type) -> Option<Self> {
        Some(Self::Scalar(float::from_f64(value, ty.float_kind()?), ty))
    }

    /// `value` as the integer or index type `ty`, if its bits hold that, signed or unsigned.
    pub fn integer(value: i128, ty: Type) -> Option<Self> {
        let width = ty.bits().filter(|_| is_evaluable(ty) && !ty.is_float())?;
        let bits = value as u128 & integer::ones(width);
        let fits = match value < 0 {
            true => !ty.is_unsigned() && integer::signed(bits, width) == value,
            false => bits == value as u128,
        };
        fits.then_some(Self::Scalar(bits, ty))
    }

    /// The number, if it is a float.
    pub fn to_f64(&self) -> Option<f64> {
        let &Self::Scalar(bits, ty) = self else { return None };
        Some(float::to_f64(bits, ty.float_kind()?))
    }

    /// The number, if it is an integer or an index. A signless one counts as signed.
    pub fn to_i128(&self) -> Option<i128> {
        let &Self::Scalar(bits, ty) = self else { return None };
        let width = ty.bits().filter(|_| !ty.is_float())?;
        if ty.is_unsigned() { bits.try_into().ok() } else { Some(integer::signed(bits, width)) }
    }
}

/// Reads MLIR's spelling, such as `bf16`.
impl FromStr for Type {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        crate::syntax::parse_type(text)
    }
}
