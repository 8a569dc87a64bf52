//! `linalg.pack` and `linalg.unpack` as reshapes and transposes.

use super::Pieces;
use crate::analysis::bounds::is_multiple_of;
use crate::diagnostic::Result;
use crate::dialects::linalg::{self, Pack, Packing, Transpose, Unpack};
use crate::dialects::shaped::{self, Groups, Slice, typed_dims};
use crate::dialects::{affine, arith, tensor};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, Ir, Mixed, Mixeds, Op, Value};
use crate::transforms::structured::arguments::inverse_order;
use crate::transforms::temporaries::{pad_high, permuted_copy};
use crate::transforms::tidy::tidily;

/// Each dim that its tiles may not divide doubles the number of copies.
const MOST_RAGGED_DIMS: usize = 8;

/// The plain tensor with each tiled dim split in two, where it stands. A transpose away from
/// packed.
pub struct Expansion {
    pub groups: Groups,
    /// The expanded dim behind each packed dim.
    pub order: Vec<usize>,
    /// The packed dim behind each expanded dim.
    pub inverse: Vec<usize>,
}

impl Expansion {
    pub fn of(packing: &Packing) -> Self {
        let mut end = 0;
        let group = |dim| {
            let start = end;
            end += 1 + usize::from(packing.tile(dim).is_some());
            start..end
        };
        let groups: Groups = (0..packing.outer.len()).map(group).collect();
        let outer = packing.outer.iter().map(|&dim| groups[dim].start);
        let inner = packing.inner.iter().map(|&(dim, _)| groups[dim].start + 1);
        let order: Vec<usize> = outer.chain(inner).collect();
        Self { groups, inverse: inverse_order(&order), order }
    }

    fn sizes(&self, packed: &[Mixed]) -> Mixeds {
        self.inverse.iter().map(|&dim| packed[dim]).collect()
    }

    fn expand(&self, b: &mut Builder, plain: Value, packed: &[Mixed]) -> Value {
        shaped::expand_shape(b, plain, &self.groups, &self.sizes(packed))
    }
}

/// A box of whole tiles, or of the last, partial ones along some dims.
struct Piece {
    plain: Slice,
    packed: Slice,
}

/// The boxes that make up `plain`, the one of whole tiles first, and the slabs of partial tiles.
fn pieces(
    b: &mut Builder,
    op: Op,
    plain: Value,
    packing: &Packing,
    exact: bool,
) -> Result<(Vec<Piece>, Vec<Slice>)> {
    let (sizes, packed_sizes) = (shaped::dims(b, plain), packing.packed_sizes(b, plain));
    let mut pieces =
        vec![Piece { plain: Slice::leading(&sizes), packed: Slice::leading(&packed_sizes) }];
    let mut slabs = vec![];
    for (inner, &(dim, tile)) in packing.inner.iter().enumerate() {
        if exact || is_multiple_of(b, sizes[dim], tile) {
            continue;
        }
        if slabs.len() == MOST_RAGGED_DIMS {
            return Err(b.error(
                op,
                format!("more than {MOST_RAGGED_DIMS} dims may end in a partial tile"),
            ));
        }
        let outer = packing.outer.iter().position(|&it| it == dim).unwrap_or_default();
        let mut compute = |expr| affine::apply(b, expr, &[sizes[dim], tile]);
        let whole = Dim(0).floor_div(Dim(1));
        let (count, covered) = (compute(whole.clone()), compute(whole.clone() * Dim(1)));
        let (partial, rest) =
            (compute(Dim(0).ceil_div(Dim(1)) - whole), compute(Dim(0).modulo(Dim(1))));
        for at in 0..pieces.len() {
            let (mut plain, mut packed) = (pieces[at].plain.clone(), pieces[at].packed.clone());
            (pieces[at].plain.sizes[dim], pieces[at].packed.sizes[outer]) = (covered, count);
            (plain.offsets[dim], plain.sizes[dim]) = (covered, rest);
            (packed.offsets[outer], packed.sizes[outer]) = (count, partial);
            packed.sizes[sizes.len() + inner] = rest;
            pieces.push(Piece { plain, packed });
        }
        let mut slab = Slice::leading(&packed_sizes);
        (slab.offsets[outer], slab.sizes[outer]) = (count, partial);
        slabs.push(slab);
    }
    pieces.retain(|piece| !piece.packed.shape().contains(&0));
    Ok((pieces, slabs))
}

/// Copies each piece straight to its place, so that no padded copy of the source is made.
pub(super) fn decompose_pack(b: &mut Builder, op: Pack) -> Result<Pieces> {
    let (source, mut result, packing) = (op.source(b), op.dest(b), op.packing(b));
    let (padding, expansion) = (op.padding_value(b), Expansion::of(&packing));
    let (pieces, slabs) = pieces(b, op.0, source, &packing, padding.is_none())?;
    let (mut ops, mut fills) = (vec![], vec![]);
    for (slab, padding) in slabs.iter().filter_map(|slab| Some((slab, padding?))) {
        let part = shaped::extract_slice(b, result, slab);
        let fill = linalg::fill(b, padding, part);
        result = shaped::insert_slice(b, b.result(fill), result, slab);
        fills.push(fill.0);
    }
    for piece in pieces {
        let plain = shaped::extract_slice(b, source, &piece.plain);
        let expanded = expansion.expand(b, plain, &piece.packed.sizes);
        let part = shaped::extract_slice(b, result, &piece.packed);
        let copy = permuted_copy(b, expanded, part, &expansion.order);
        result = shaped::insert_slice(b, b.result(copy), result, &piece.packed);
        ops.push(copy);
    }
    ops.extend(fills);
    Ok(Pieces::of(ops, result))
}

pub(super) fn decompose_unpack(b: &mut Builder, op: Unpack) -> Result<Pieces> {
    let (source, mut result, packing) = (op.source(b), op.dest(b), op.packing(b));
    let (expansion, mut ops) = (Expansion::of(&packing), vec![]);
    for piece in pieces(b, op.0, result, &packing, false)?.0 {
        let tiles = shaped::extract_slice(b, source, &piece.packed);
        let part = shaped::extract_slice(b, result, &piece.plain);
        let expanded = expansion.expand(b, part, &piece.packed.sizes);
        let copy = permuted_copy(b, tiles, expanded, &expansion.inverse);
        let plain = shaped::collapse_shape(b, b.result(copy), &expansion.groups);
        result = shaped::insert_slice(b, plain, result, &piece.plain);
        ops.push(copy);
    }
    Ok(Pieces::of(ops, result))
}

pub struct LoweredPack {
    pub pad: Op,
    pub expand_shape: Op,
    pub transpose: Op,
}

/// Rewrites a pack the way MLIR does: pad, split the dims, transpose.
pub fn lower_pack(ir: &mut Ir, op: Op) -> Result<LoweredPack> {
    let pack = ir.cast::<Pack>(op).ok_or_else(|| ir.error(op, "expected a `linalg.pack`"))?;
    let (source, dest, packing) = (pack.source(ir), pack.dest(ir), pack.packing(ir));
    let (element, expansion) = (ir.ty(source).element(), Expansion::of(&packing));
    if pack.padding_value(ir).is_none() && !element.is_scalar() {
        return Err(ir.error(op, format!("there is no padding value of type {element}")));
    }
    tidily(ir, |ir| {
        let b = &mut ir.before(op);
        let (sizes, packed) = (shaped::dims(b, source), typed_dims(b, dest));
        let excess = |dim: usize| match packing.tile(dim) {
            Some(tile) => {
                affine::apply(b, Dim(0).ceil_div(Dim(1)) * Dim(1) - Dim(0), &[sizes[dim], tile])
            }
            None => Mixed::Static(0),
        };
        let high: Mixeds = (0..sizes.len()).map(excess).collect();
        let padding = pack.padding_value(b).unwrap_or_else(|| arith::zero(b, element));
        let pad = pad_high(b, source, &high, padding, &[]);
        let expanded = expansion.expand(b, pad.result(b), &packed);
        let transpose = Transpose::create(b, expanded, dest, &expansion.order).0;
        let expand_shape = ir.defining_op(expanded).unwrap_or(transpose);
        ir.replace_with(op, transpose);
        Ok(LoweredPack { pad: pad.0, expand_shape, transpose })
    })
}

pub struct LoweredUnpack {
    pub empty: Op,
    pub transpose: Op,
    pub collapse_shape: Op,
    pub extract_slice: Op,
}

/// Rewrites an unpack the way MLIR does: transpose, merge the dims, drop the padding.
pub fn lower_unpack(ir: &mut Ir, op: Op) -> Result<LoweredUnpack> {
    let unpack = ir.cast::<Unpack>(op).ok_or_else(|| ir.error(op, "expected a `linalg.unpack`"))?;
    tidily(ir, |ir| {
        let b = &mut ir.before(op);
        let (source, dest, expansion) =
            (unpack.source(b), unpack.dest(b), Expansion::of(&unpack.packing(b)));
        let sizes = expansion.sizes(&typed_dims(b, source));
        let empty = tensor::empty(b, &sizes, b.ty(source).element());
        let transpose = Transpose::create(b, source, empty, &expansion.inverse).0;
        let padded = shaped::collapse_shape(b, b.result(transpose), &expansion.groups);
        let kept = Slice::leading(&typed_dims(b, dest));
        let plain = shaped::extract_slice(b, padded, &kept);
        let copy = linalg::copy(b, plain, dest);
        ir.replace_with(op, copy);
        let [empty, collapse_shape, extract_slice] =
            [empty, padded, plain].map(|value| ir.defining_op(value).unwrap_or(transpose));
        Ok(LoweredUnpack { empty, transpose, collapse_shape, extract_slice })
    })
}
