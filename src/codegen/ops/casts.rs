//! Conversions between scalar types.

use super::{Emitter, Table, floats};
use crate::codegen::llvm::{Ty, Val};
use crate::codegen::small_floats::{is_narrow, narrow, round, widen};
use crate::codegen::types;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, Rounding};
use crate::ir::{AttrKind, FloatKind, Op, Type, TypeKind};

pub(super) static OPS: Table = &[
    (&arith::EXTSI, |e, op| convert(e, op, true)),
    (&arith::EXTUI, |e, op| convert(e, op, false)),
    (&arith::TRUNCI, |e, op| convert(e, op, false)),
    (&arith::INDEX_CAST, |e, op| convert(e, op, true)),
    (&arith::INDEX_CASTUI, |e, op| convert(e, op, false)),
    (&arith::SITOFP, |e, op| convert(e, op, true)),
    (&arith::UITOFP, |e, op| convert(e, op, false)),
    (&arith::FPTOSI, |e, op| convert(e, op, true)),
    (&arith::FPTOUI, |e, op| convert(e, op, false)),
    (&arith::EXTF, |e, op| finish_rounded(e, op, floats::operands(e, op)[0])),
    (&arith::TRUNCF, |e, op| finish_rounded(e, op, floats::operands(e, op)[0])),
    (&arith::SCALING_EXTF, |e, op| scale(e, op, |x, power| x * power)),
    (&arith::SCALING_TRUNCF, |e, op| scale(e, op, |x, power| x / power)),
    (&arith::BITCAST, bitcast),
];

fn convert(e: &mut Emitter, op: Op, signed: bool) -> Result<()> {
    let to = e.result_type(op);
    if to.is_memref() {
        return Err(super::unknown(e.ir, op));
    }
    let x = floats::operands(e, op)[0];
    if !is_narrow(to) {
        return e.finish(op, &[x.convert(types::of(to), signed)]);
    }
    let exact = match x.ty.bits() {
        ..=24 => x.convert(Ty::F32, signed),
        25..=53 => x.convert(Ty::F64, signed),
        _ => with_sticky_bit(x, signed).convert(Ty::F64, signed),
    };
    e.finish(op, &[narrow(exact, to)])
}

/// Folds the low bits of a large integer into one, so that an `f64` holds it without rounding.
fn with_sticky_bit(x: Val, signed: bool) -> Val {
    // From each power of two on, so many low bits leave at most 53 and at least 20 significant ones.
    let stages = [(53, 11), (64, 43), (96, 75)].into_iter().filter(|stage| x.ty.bits() > stage.0);
    let size = x.convert(Ty::F64, signed).abs();
    stages.fold(x, |kept, (power, low)| {
        let mask = x.ll.bits(x.ty, (1 << low) - 1);
        kept.unless(size.ge(2f64.powi(power as i32)), (x | ((x & mask) + mask)) & !mask)
    })
}

fn finish_rounded<'l>(e: &mut Emitter<'_, 'l>, op: Op, value: Val<'l>) -> Result<()> {
    let rounding = e.ir.attr(op, "roundingmode").and_then(Rounding::read);
    let (to, rounding) = (e.result_type(op), rounding.unwrap_or(Rounding::ToNearestEven));
    if rounding != Rounding::ToNearestEven && to.element().bits() == Some(80) {
        return Err(e.error(op, "can round to f80 only to the nearest value in native code"));
    }
    e.finish(op, &[round(value, to, rounding)])
}

/// Only the exponent of a scale counts.
fn scale(e: &mut Emitter, op: Op, apply: super::integers::Binary) -> Result<()> {
    let (x, exponent) = (floats::operands(e, op), Type::new(TypeKind::Float(FloatKind::F8E8M0FNU)));
    let power = widen(round(x[1], exponent, Rounding::TowardZero), exponent);
    let wide = Ty::float(x[0].ty.bits().max(64));
    finish_rounded(e, op, apply(x[0].signed(wide), power.signed(wide)))
}

fn bitcast(e: &mut Emitter, op: Op) -> Result<()> {
    let (parts, to) = (e.parts(e.ir.operands(op)), e.result_type(op));
    if to.is_memref() {
        e.finish(op, &parts)
    } else {
        e.finish(op, &[parts[0].bitcast(types::of(to))])
    }
}
