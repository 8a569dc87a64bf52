//! Rewrites that take a pad, a slice or a transpose into the pack or unpack next to it.

use super::slices::plain_slice;
use crate::analysis::bounds;
use crate::dialects::linalg::{Pack, Packing, Transpose, Unpack};
use crate::dialects::shaped::{self, Window};
use crate::dialects::tensor::{ExtractSlice, Pad};
use crate::ir::{Builder, Ir, Mixed, Op, Value};
use crate::rewrite::Pattern;
use crate::transforms::temporaries;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(Pack::DEF, "pack-of-pad", pack_of_pad),
    Pattern::on(ExtractSlice::DEF, "slice-of-unpack", slice_of_unpack),
    Pattern::on(Pack::DEF, "relayout-of-transpose", |b, op| {
        let (pack, transpose) = (Pack(op), b.defined_by::<Transpose>(Pack(op).source(b))?);
        let packing = renamed(pack.packing(b), &order(b, transpose));
        replace_by_pack(b, op, transpose.input(b), pack.padding_value(b), &packing)
    }),
    Pattern::on(Unpack::DEF, "relayout-of-transpose", |b, op| {
        let transpose = b.defined_by::<Transpose>(Unpack(op).source(b))?;
        let packing = reordered(Unpack(op).packing(b), &inverse(&order(b, transpose)))?;
        replace_by_unpack(b, op, transpose.input(b), &packing)
    }),
    Pattern::on(Transpose::DEF, "transpose-of-relayout", |b, op| {
        let pack = b.defined_by::<Pack>(Transpose(op).input(b))?;
        let packing = reordered(pack.packing(b), &order(b, Transpose(op)))?;
        replace_by_pack(b, op, pack.source(b), pack.padding_value(b), &packing)
    }),
    Pattern::on(Transpose::DEF, "transpose-of-relayout", |b, op| {
        let unpack = b.defined_by::<Unpack>(Transpose(op).input(b))?;
        let packing = renamed(unpack.packing(b), &inverse(&order(b, Transpose(op))));
        replace_by_unpack(b, op, unpack.source(b), &packing)
    }),
];

fn order(ir: &Ir, op: Transpose) -> Vec<usize> {
    op.permutation(ir).iter().map(|&dim| dim as usize).collect()
}

fn inverse(order: &[usize]) -> Vec<usize> {
    let mut dims: Vec<usize> = (0..order.len()).collect();
    dims.sort_by_key(|&dim| order[dim]);
    dims
}

/// The same packed layout, of a tensor in which plain dim `d` is dim `names[d]`.
fn renamed(packing: Packing, names: &[usize]) -> Packing {
    Packing {
        outer: packing.outer.iter().map(|&dim| names[dim]).collect(),
        inner: packing.inner.iter().map(|&(dim, size)| (names[dim], size)).collect(),
    }
}

/// The packed dims in `order`, if the outer ones still come first.
fn reordered(packing: Packing, order: &[usize]) -> Option<Packing> {
    let (outer, inner) = order.split_at(packing.outer.len());
    Some(Packing {
        outer: outer.iter().map(|&at| packing.outer.get(at).copied()).collect::<Option<_>>()?,
        inner: inner.iter().map(|&at| packing.inner[at - outer.len()]).collect(),
    })
}

/// Whether these types are valid for the two sides of `packing`.
fn suits(ir: &Ir, plain: Value, packed: Value, packing: &Packing) -> bool {
    let (plain, packed) = (ir.ty(plain), ir.ty(packed));
    let tiles: Vec<Mixed> = packing.inner.iter().map(|inner| inner.1).collect();
    let needed = shaped::with_shape(packed, &packing.packed_shape(plain.shape()));
    plain.is_tensor()
        && packed.is_tensor()
        && shaped::compatible_shapes(needed, packed)
        && packed.shape()[plain.rank()..] == Mixed::split(&tiles).0[..]
}

/// Replaces `op` by a pack into its own destination.
fn replace_by_pack(
    b: &mut Builder,
    op: Op,
    source: Value,
    padding: Option<Value>,
    packing: &Packing,
) -> Option<()> {
    let dest = Some(b.operands(op)[1]).filter(|&dest| suits(b, source, dest, packing))?;
    let new = Pack::create(b, source, dest, padding, packing);
    b.replace_with(op, new);
    Some(())
}

fn replace_by_unpack(b: &mut Builder, op: Op, source: Value, packing: &Packing) -> Option<()> {
    let dest = Some(b.operands(op)[1]).filter(|&dest| suits(b, dest, source, packing))?;
    let new = Unpack::create(b, source, dest, packing);
    b.replace_with(op, new);
    Some(())
}

/// Whether `plain` has just as many tiles as `packed`.
fn fills_all_tiles(b: &mut Builder, plain: Value, packed: Value, packing: &Packing) -> bool {
    let (needed, given) = (packing.packed_sizes(b, plain), shaped::dims(b, packed));
    needed.into_iter().zip(given).all(|(needed, given)| bounds::equal(b, needed, given))
}

fn pack_of_pad(b: &mut Builder, op: Op) -> Option<()> {
    let (pack, packing) = (Pack(op), Pack(op).packing(b));
    let pad = b.defined_by::<Pad>(pack.source(b)).filter(|pad| pad.nofold(b).is_none())?;
    let (source, dest, fill) = (pad.source(b), pack.dest(b), pad.padding_value(b)?);
    let agrees = b.is_available(fill, op) && pack.padding_value(b).is_none_or(|own| own == fill);
    let is_high = pad.mixed_low(b).iter().all(|&low| b.constant_int(low) == Some(0));
    (agrees && is_high && fills_all_tiles(b, source, dest, &packing)).then_some(())?;
    let new = Pack::create(b, source, dest, Some(fill), &packing);
    b.replace_with(op, new);
    Some(())
}

fn slice_of_unpack(b: &mut Builder, op: Op) -> Option<()> {
    let (slice, unpack) = (plain_slice(b, op)?, b.defined_by::<Unpack>(Window(op).source(b))?);
    slice.offsets.iter().all(|&offset| b.mixed(offset) == Mixed::Static(0)).then_some(())?;
    let (source, packing, ty) = (unpack.source(b), unpack.packing(b), b.ty(b.result(op)));
    let dest = temporaries::empty(b, ty, &slice.sizes);
    fills_all_tiles(b, dest, source, &packing).then_some(())?;
    let new = Unpack::create(b, source, dest, &packing);
    b.replace_with(op, new);
    Some(())
}
