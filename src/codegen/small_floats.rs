//! Floats narrower than `f32`, which are kept as bit patterns and computed on as `f32`.
//!
//! The conversions are written out because LLVM's call helpers that the C runtime may lack, and
//! flush `bf16` denormals on some CPUs.

use super::llvm::{Ty, Val};
use super::types;
use crate::dialects::arith::Rounding;
use crate::dialects::scalar::float::{Format, Specials};
use crate::ir::{FloatKind, Type};
use crate::target::Arch;

fn narrow_kind(ty: Type) -> Option<FloatKind> {
    ty.element().float_kind().filter(|kind| kind.bits() < 32)
}

pub fn is_narrow(ty: Type) -> bool {
    narrow_kind(ty).is_some()
}

fn has_instruction(value: Val, kind: FloatKind) -> bool {
    let target = value.ll.target;
    kind == FloatKind::F16 && (target.has("f16c") || target.arch == Arch::AArch64)
}

/// Whether the bits are the top ones of an `f32`.
fn is_cut_f32(kind: FloatKind) -> bool {
    matches!(kind, FloatKind::BF16 | FloatKind::TF32)
}

fn as_f32(bits: Val) -> Val {
    bits.bitcast(bits.ty.of(Ty::F32))
}

/// `value` of type `ty` as a type that LLVM computes in. Any but a narrow float stays as it is.
pub fn widen(value: Val, ty: Type) -> Val {
    let Some(kind) = narrow_kind(ty) else { return value };
    if has_instruction(value, kind) {
        return value.bitcast(value.ty.of(Ty::F16)).signed(Ty::F32);
    }
    let (format, bits) = (Format::of(kind), value.unsigned(Ty::I32));
    let spare = 23 - i64::from(format.fraction_bits);
    if is_cut_f32(kind) {
        return as_f32(bits << spare);
    }
    let (top, largest) = (format.top_code() as i64, format.largest_code() as i64);
    let code = bits & top;
    let size = as_f32(code << spare) * 2f64.powi(127 - format.bias);
    let size = size.unless(code.gt(largest), f64::NAN);
    let size = match format.specials {
        Specials::PowersOfTwo => return size.unless(code.eq(0), 0.5f64.powi(127)),
        Specials::Ieee => size.unless(code.eq(largest + 1), f64::INFINITY),
        Specials::NanForNegativeZero => size.unless(bits.eq(top + 1), f64::NAN),
        _ => size,
    };
    size.unless(bits.gt(top), -size)
}

/// The value of type `ty` nearest to `value`, which is a float of any width if `ty` is one.
pub fn narrow(value: Val, ty: Type) -> Val {
    let Some(kind) = narrow_kind(ty) else {
        return if value.ty.is_float() { value.signed(types::of(ty.element())) } else { value };
    };
    let (single, stored) = (rounded_to_odd(value), Ty::int(kind.bits()));
    if has_instruction(value, kind) {
        return single.signed(Ty::F16).to_bits();
    }
    let (format, is_nan) = (Format::of(kind), single.is_nan());
    let spare = 23 - i64::from(format.fraction_bits);
    let (top, largest) = (format.top_code() as i64, format.largest_code() as i64);
    let quiet_nan = largest + 1 + (1 << format.fraction_bits >> 1);
    if is_cut_f32(kind) {
        return shift_to_nearest(single.to_bits(), spare)
            .unless(is_nan, quiet_nan)
            .unsigned(stored);
    }
    let size = single.abs();
    if format.specials == Specials::PowersOfTwo {
        let code = (size.to_bits() + (1 << 22)).shift_right_unsigned(23).at_most(top);
        return code.unless(size.lt(1.5 * 0.5f64.powi(127)), 0).unsigned(stored);
    }
    // Adding a number whose last place is the smallest denormal rounds a denormal into that place.
    let anchor = value.ll.float(size.ty, 2f64.powi(1 - format.bias + spare as i32));
    let rebias = i64::from(127 - format.bias) << format.fraction_bits;
    let code = (shift_to_nearest(size.to_bits(), spare) - rebias)
        .unless(size.lt(2f64.powi(1 - format.bias)), (size + anchor).to_bits() - anchor.to_bits());
    let (overflows, sign) = (code.gt(largest), single.to_bits() >> 31 & (top + 1));
    let bits = match format.specials {
        Specials::Ieee => code.unless(overflows, largest + 1).unless(is_nan, quiet_nan) | sign,
        Specials::NanForNegativeZero => {
            (code | sign).unless(code.eq(0), 0).unless(overflows, top + 1)
        }
        _ => code.at_most(top) | sign,
    };
    bits.unsigned(stored)
}

/// `bits / 2^by`, with ties to even.
fn shift_to_nearest(bits: Val, by: i64) -> Val {
    (bits + (bits.shift_right_unsigned(by) & 1) + ((1 << (by - 1)) - 1)).shift_right_unsigned(by)
}

/// An `f32` that rounds to any narrower kind just as `value` does.
fn rounded_to_odd(value: Val) -> Val {
    if value.ty.bits() == 32 {
        return value;
    }
    let nearest = value.signed(Ty::F32);
    let (wanted, got) = (value.abs(), nearest.signed(value.ty).abs());
    let toward_zero = nearest.to_bits() - got.gt(wanted).unsigned(Ty::I32);
    as_f32(toward_zero | got.ne(wanted).unsigned(Ty::I32))
}

/// As [`narrow`], in any direction. Neighbouring floats have neighbouring bit patterns.
pub fn round<'l>(value: Val<'l>, ty: Type, rounding: Rounding) -> Val<'l> {
    if rounding == Rounding::ToNearestEven {
        return narrow(value, ty);
    }
    let wanted = value.abs();
    let nearest = narrow(wanted, ty);
    let size_of = |bits: Val<'l>| widen(bits.bitcast(nearest.ty), ty).signed(value.ty);
    let bits = nearest.to_bits();
    let (got, above) = (size_of(bits), size_of(bits + 1));
    // What lies above the largest number may be infinity, NaN or nothing.
    let short = got.lt(wanted) & !above.le(got);
    let beyond = !got.le(wanted) & wanted.lt(f64::INFINITY) & bits.ne(0);
    let never = value.ll.zero(short.ty);
    let (grows, shrinks) = match rounding {
        Rounding::Upward => (short & value.gt(0.0), beyond & value.lt(0.0)),
        Rounding::Downward => (short & value.lt(0.0), beyond & value.gt(0.0)),
        Rounding::TowardZero => (never, beyond),
        _ => (short & (wanted - got).eq(above - wanted), never),
    };
    let size = size_of(bits + grows.unsigned(bits.ty) - shrinks.unsigned(bits.ty));
    narrow(size.with_sign_of(value), ty)
}
