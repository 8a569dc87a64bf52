//! Rewrites that take a slice or a sum into the op next to it.

use crate::analysis::bounds::is_whole_dim;
use crate::dialects::linalg::{self, Structured};
use crate::dialects::scalar::Combiner;
use crate::dialects::shaped::{self, Slice, Window};
use crate::dialects::tensor::{CollapseShape, ExpandShape, ExtractSlice};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, Ir, Op, Type};
use crate::rewrite::Pattern;
use crate::transforms::structured::reduction;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(ExtractSlice::DEF, "slice-before-reshape", slice_before_reshape),
    Pattern::on(&linalg::ADD, "add-into-destination", |b, op| {
        (0..2).find_map(|side| add_into_destination(b, Structured(op), side))
    }),
];

/// The slice of `op`, if it has unit strides and drops no dim.
pub(super) fn plain_slice(ir: &Ir, op: Op) -> Option<Slice> {
    let slice = Window(op).slice(ir);
    (slice.has_unit_strides(ir) && slice.sizes.len() == ir.ty(ir.result(op)).rank())
        .then_some(slice)
}

/// A slice of a reshape is a reshape of a slice if it is one run in each group of dims.
fn slice_before_reshape(b: &mut Builder, op: Op) -> Option<()> {
    let (slice, reshaped, ty) = (plain_slice(b, op)?, Window(op).source(b), b.ty(b.result(op)));
    let reshape = b
        .defining_op(reshaped)
        .filter(|&it| b.is::<ExpandShape>(it) || b.is::<CollapseShape>(it))?;
    let (source, groups) = (b.operands(reshape)[0], shaped::groups(b, reshape));
    (!groups.is_empty()).then_some(())?;
    let (mut first, sizes) = (Slice::leading(&shaped::dims(b, source)), shaped::dims(b, reshaped));
    let collapses = b.is::<CollapseShape>(reshape);
    for (coarse, group) in groups.iter().enumerate() {
        if collapses && group.len() == 1 {
            (first.offsets[group.start], first.sizes[group.start]) =
                (slice.offsets[coarse], slice.sizes[coarse]);
        } else if collapses {
            is_whole_dim(b, reshaped, coarse, &slice).then_some(())?;
        } else {
            let mut inner = group.clone().skip_while(|&dim| slice.sizes[dim] == 1.into()).skip(1);
            inner.all(|dim| is_whole_dim(b, reshaped, dim, &slice)).then_some(())?;
            let (mut offset, mut size) = (slice.offsets[group.start], slice.sizes[group.start]);
            for dim in group.clone().skip(1) {
                offset = affine::apply(
                    b,
                    Dim(0) * sizes[dim].as_static()? + Dim(1),
                    &[offset, slice.offsets[dim]],
                );
                size = affine::apply(b, Dim(0) * Dim(1), &[size, slice.sizes[dim]]);
            }
            (first.offsets[coarse], first.sizes[coarse]) = (offset, size);
        }
    }
    let part = shaped::extract_slice(b, source, &first);
    let part = match collapses {
        true => shaped::collapse_shape(b, part, &groups),
        false => shaped::expand_shape(b, part, &groups, &slice.sizes),
    };
    let part = shaped::cast(b, part, ty);
    b.replace(op, &[part]);
    Some(())
}

/// Starts a contraction from the other term of the sum that it feeds, in place of zero. That
/// would round a float sum otherwise, so such a sum only takes the contraction as its destination.
fn add_into_destination(b: &mut Builder, add: Structured, side: usize) -> Option<()> {
    let (product, other) = (add.inputs(b)[side], add.inputs(b)[1 - side]);
    let op = b.defined_by::<Structured>(product).filter(|_| b.uses(product).len() == 1)?;
    let (&[start], maps) = (&op.inits(b)[..], op.indexing_maps(b)) else { return None };
    let is_contraction = maps.len() == 3
        && maps.iter().all(|map| map.projected_permutation().is_some())
        && maps[2]
            .projected_permutation()
            .is_some_and(|dims| dims.is_sorted() && dims.len() < maps[2].dims())
        && reduction(b, op, 0).is_some_and(|it| it.combiner == Combiner::Add);
    let fill = b.defining_op(start).filter(|&it| *b.def(it) == linalg::FILL);
    let is_zero =
        b.constant(fill.map_or(start, |fill| b.operands(fill)[0]))?.splat_bits() == Some(0);
    let fits = b.ty(other) == b.ty(start)
        && b.ty(b.result(add)) == b.ty(start)
        // Only an add that runs says that the sizes agree.
        && (b.ty(start).has_static_shape() || b.block_of(op.0) == b.block_of(add.0))
        && b.is_available(other, op);
    (is_contraction && is_zero && fits).then_some(())?;
    // On `i1`, `linalg.add` is an or.
    if b.ty(product).element().is_integer() && b.ty(product).element() != Type::I1 {
        for inner in b.body_ops(op.body(b)) {
            arith::set_overflow(b, inner, arith::Overflow::empty());
        }
        b.set_operand(op.operand_use(2), other);
        b.replace(add, &[product]);
    } else {
        b.set_operand(add.operand_use(2), product);
    }
    Some(())
}
