//! Pads that a transfer can do by itself, as it pads what it reads out of bounds.

use crate::analysis::bounds;
use crate::dialects::arith;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::tensor::{ExtractSlice, InsertSlice, Pad};
use crate::dialects::vector::{self, Transfer, TransferRead, TransferWrite, Window};
use crate::ir::{Builder, Ir, Op, Type, Value};
use crate::rewrite::Pattern;
use crate::transforms::pad_and_concat::border;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(TransferRead::DEF, "read-of-pad", read_of_pad),
    Pattern::on(ExtractSlice::DEF, "trimmed-write-to-pad", trimmed_write),
    Pattern::on(InsertSlice::DEF, "insert-of-pad", insert_of_pad),
];

/// The pad that makes `value`, if it only adds elements after the others.
fn high_pad(ir: &Ir, value: Value) -> Option<Pad> {
    let is_high = |pad: &Pad| pad.mixed_low(ir).iter().all(|&low| ir.constant_int(low) == Some(0));
    ir.defined_by::<Pad>(value).filter(is_high)
}

/// The window of the transfer `op` on a pad, moved to the pad's source. Bounds are checked only
/// along the vector, so no other dim may be padded.
fn on_source(ir: &Ir, op: Op) -> Option<(Pad, Window)> {
    let mut window = Some(Transfer(op).window(ir)).filter(|it| it.is_lanewise(ir))?;
    let pad = high_pad(ir, window.base).filter(|_| vector::masking(ir, op).is_none())?;
    for (dim, &high) in pad.mixed_high(ir).iter().enumerate() {
        if ir.constant_int(high) != Some(0) {
            window.in_bounds[window.map.position_of(dim)?] = false;
        }
    }
    window.base = pad.source(ir);
    Some((pad, window))
}

fn read_of_pad(b: &mut Builder, op: Op) -> Option<()> {
    let ((pad, window), old) = (on_source(b, op)?, Transfer(op).window(b));
    let (fill, own) = (border(b, pad)?, TransferRead(op).padding(b));
    let agree = fill == own || b.constant(fill).is_some_and(|it| b.constant(own) == Some(it));
    (agree || old.mask.is_none() && !old.in_bounds.contains(&false)).then_some(())?;
    let new = window.read(b, fill);
    b.replace_with(op, new);
    Some(())
}

/// A write whose result is cut back to the pad's source need not see the border.
fn trimmed_write(b: &mut Builder, op: Op) -> Option<()> {
    let write = b.defined_by::<TransferWrite>(ExtractSlice(op).source(b))?;
    let ((_, window), ty) = (on_source(b, write.0)?, b.ty(b.result(op)));
    let is_source = bounds::is_whole(b, window.base, &Slice::of(b, op));
    (is_source && shaped::compatible_shapes(ty, b.ty(window.base))).then_some(())?;
    let lanes = Transfer(write.0).vector(b);
    let new = window.write(b, lanes);
    let result = b.result(new);
    let result = shaped::cast(b, result, ty);
    b.replace(op, &[result]);
    Some(())
}

fn insert_of_pad(b: &mut Builder, op: Op) -> Option<()> {
    let (padded, dest) = (InsertSlice(op).source(b), InsertSlice(op).dest(b));
    let (pad, slice, ty) = (high_pad(b, padded)?, Slice::of(b, op), b.ty(padded));
    let is_vector = super::lanes(ty).is_some_and(|lanes| lanes > 0) && ty.element().is_scalar();
    (is_vector && slice.has_unit_strides(b) && slice.shape().ends_with(ty.shape())).then_some(())?;
    let (fill, ty) = (border(b, pad)?, Type::vector(ty.shape(), ty.element()));
    let origin = vec![arith::index(b, 0); ty.rank()];
    let mut from = Window::minor(pad.source(b), &origin, ty);
    from.in_bounds.fill(false);
    let (lanes, to) = (from.read(b, fill).vector(b), arith::values_of(b, &slice.offsets));
    let new = Window::minor(dest, &to, ty).write(b, lanes);
    b.replace_with(op, new);
    Some(())
}
