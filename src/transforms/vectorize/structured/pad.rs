//! `tensor.pad` as vector ops.

use super::sizes::Request;
use super::space::Space;
use crate::diagnostic::Result;
use crate::dialects::arith::{self};
use crate::dialects::tensor::{self, Pad};
use crate::dialects::vector::{self, Window};
use crate::dialects::{affine, shaped};
use crate::ir::{Builder, DYNAMIC, Ir, Mixed, Mixeds, Value, Values};
use crate::transforms::vectorize::widen::{Tile, masked_read};
use crate::transforms::{pad_and_concat, tabulate};

pub(super) fn vectorize(ir: &mut Ir, pad: Pad, request: Request) -> Result<()> {
    let b = &mut ir.before(pad);
    let (source, ty) = (pad.source(b), b.ty(pad.result(b)));
    let (low, inner) = (pad.mixed_low(b), shaped::dims(b, source));
    let size = |dim: usize| match ty.shape()[dim] {
        DYNAMIC => pad_and_concat::padded_size(b, pad, dim),
        known => known.into(),
    };
    let sizes: Mixeds = (0..ty.rank()).map(size).collect();
    let empty = tensor::empty(b, &sizes, ty.element());

    let Some(border) = pad_and_concat::border(b, pad).filter(|_| ty.element().is_scalar()) else {
        let result = tabulate::from_pad(b, pad, empty);
        let generic = b.defined_by(result).expect("a pad is tabulated by a structured op");
        let result = shaped::cast(b, result, ty);
        b.replace(pad, &[result]);
        return super::vectorize_structured(ir, generic, request).map(drop);
    };
    let extents = request.extents(b, pad.0, &sizes, ty.rank().saturating_sub(1))?;
    let space = |sizes| Space { sizes, extents: &extents, needs_work: false };
    let origin = Mixeds::from_elem(0.into(), ty.rank());
    let at_origin = low.iter().all(|&before| b.constant_int(before) == Some(0));

    // A read past the end of the source gives the border, so without a low border one pass does.
    let mut result = space(&sizes).each_tile(b, &[empty], &mut |b, tile, carried| {
        let mut from = window(b, tile, source, &origin);
        from.in_bounds.fill(false);
        let value = if at_origin {
            from.read(b, border).vector(b)
        } else {
            vector::broadcast(b, border, from.ty)
        };
        Ok(write(b, tile, value, carried[0], &origin))
    })?;
    if !at_origin {
        result = space(&inner).each_tile(b, &result, &mut |b, tile, carried| {
            let (from, mask) = (window(b, tile, source, &origin), mask(b, tile));
            let value = masked_read(b, &from, mask);
            Ok(write(b, tile, value, carried[0], &low))
        })?;
    }
    let result = shaped::cast(b, result[0], ty);
    b.replace(pad, &[result]);
    Ok(())
}

/// The tile's elements of `base`, moved by `shift`.
fn window(b: &mut Builder, tile: &Tile, base: Value, shift: &[Mixed]) -> Window {
    let indices: Mixeds =
        tile.axes.iter().zip(shift).map(|(axis, &by)| affine::add(b, axis.offset, by)).collect();
    let shape: vector::Extents = tile.axes.iter().map(|axis| axis.extent).collect();
    Window::minor(
        base,
        &arith::values_of(b, &indices),
        vector::type_of(&shape, b.ty(base).element()),
    )
}

fn mask(b: &mut Builder, tile: &Tile) -> Option<Value> {
    tile.mask(b, &Vec::from_iter(0..tile.axes.len()))
}

fn write(b: &mut Builder, tile: &Tile, value: Value, base: Value, shift: &[Mixed]) -> Values {
    let mask = mask(b, tile);
    let write = window(b, tile, base, shift).write(b, value);
    let write = vector::masked(b, write, mask);
    b.results(write).into()
}
