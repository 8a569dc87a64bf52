//! Canonical forms of `tensor` ops. Those in [`shared`] serve their `memref` twins too.
//!
//! Types grow more static, with a cast back for the users; most users then look through the cast.

mod inserts;
pub(super) mod shared;

use crate::analysis::effects;
use crate::dialects::shaped;
use crate::dialects::tensor::{
    Cast, CollapseShape, Concat, Dim, Empty, ExpandShape, Extract, ExtractSlice, FromElements,
    Generate, Insert, InsertSlice, Pad, ParallelInsertSlice, Reshape, Splat,
};
use crate::dialects::{arith, tensor};
use crate::ir::{Attr, Builder, DYNAMIC, Mixed, Mixeds, Op, Shape, ValueMap};
use crate::rewrite::Pattern;
use crate::transforms::pad_and_concat;
use shared::{before_cast, replace_by_cast};

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(Dim::DEF, "dim-of-origin", shared::dim_of_origin),
    Pattern::on(Dim::DEF, "computed-dim", computed_dim),
    Pattern::on(Cast::DEF, "merge-casts", shared::merge_casts),
    Pattern::on(Cast::DEF, "cast-of-empty", view_of_empty),
    Pattern::on(Empty::DEF, "static-sizes", shared::static_sizes),
    Pattern::on(Splat::DEF, "static-sizes", shared::static_sizes),
    Pattern::on(Extract::DEF, "access-through-cast", shared::access_through_cast),
    Pattern::on(Extract::DEF, "element-of-generate", element_of_generate),
    Pattern::on(Insert::DEF, "insert-through-cast", inserts::through_cast),
    Pattern::on(ExtractSlice::DEF, "slice-of-empty", view_of_empty),
    Pattern::on(ExtractSlice::DEF, "whole-slice", shared::whole_slice),
    Pattern::on(ExtractSlice::DEF, "static-slice", shared::static_slice),
    Pattern::on(ExtractSlice::DEF, "slice-of-insert", inserts::slice_of_insert),
    Pattern::on(ExtractSlice::DEF, "slice-of-slice", shared::slice_of_slice),
    Pattern::on(InsertSlice::DEF, "insert-unchanged", inserts::unchanged),
    Pattern::on(InsertSlice::DEF, "insert-whole", inserts::whole),
    Pattern::on(InsertSlice::DEF, "insert-over-insert", inserts::over_insert),
    Pattern::on(InsertSlice::DEF, "static-insert", inserts::static_slice),
    Pattern::on(InsertSlice::DEF, "insert-through-cast", inserts::through_cast),
    Pattern::on(ParallelInsertSlice::DEF, "static-insert", inserts::static_slice),
    Pattern::on(CollapseShape::DEF, "collapse-of-empty", view_of_empty),
    Pattern::on(CollapseShape::DEF, "collapse-through-cast", shared::collapse_through_cast),
    Pattern::on(CollapseShape::DEF, "merge-collapses", shared::merge_collapses),
    Pattern::on(ExpandShape::DEF, "expand-of-empty", view_of_empty),
    Pattern::on(ExpandShape::DEF, "static-expand", shared::static_expand),
    Pattern::on(Pad::DEF, "pad-by-nothing", pad_by_nothing),
    Pattern::on(Pad::DEF, "static-pad", static_pad),
];

/// A size that an op computes from those of its operands.
fn computed_dim(b: &mut Builder, op: Op) -> Option<()> {
    let (dim, maker) = (shaped::Dim(op).constant_dim(b)?, b.defining_op(Dim(op).source(b))?);
    let size = if let Some(pad) = b.cast::<Pad>(maker) {
        pad_and_concat::padded_size(b, pad, dim)
    } else if let Some(concat) =
        b.cast::<Concat>(maker).filter(|concat| concat.dim(b) == dim as i64)
    {
        pad_and_concat::concat_offsets(b, concat).pop()?
    } else if let Some(collapse) = b.cast::<CollapseShape>(maker) {
        let (source, one) = (collapse.src(b), arith::index(b, 1));
        let product = collapse.reassociation(b)[dim].clone().fold(one, |product, dim| {
            let size = shaped::dim(b, source, dim);
            let size = arith::value_of(b, size);
            b.value(&arith::MULI, &[product, size])
        });
        product.into()
    } else {
        let sizes = b.defined_by::<FromElements>(b.cast::<Reshape>(maker)?.shape(b))?;
        Some(sizes.elements(b)[dim]).filter(|&size| b.ty(size).is_index())?.into()
    };
    let size = arith::value_of(b, size);
    b.replace(op, &[size]);
    Some(())
}

/// A view of an empty tensor is another. A cast that only forgets sizes stays for its users to see.
fn view_of_empty(b: &mut Builder, op: Op) -> Option<()> {
    let result = b.result(op);
    b.defined_by::<Empty>(b.operands(op)[0])?;
    (b.ty(result).is_ranked() && before_cast(b, result) == result).then_some(())?;
    let empty = match b.cast::<CollapseShape>(op) {
        // `empty_like` could only ask the op itself for a merged size.
        Some(_) if !b.ty(result).has_static_shape() => return None,
        _ => tensor::empty_like(b, result),
    };
    b.replace(op, &[empty]);
    Some(())
}

fn element_of_generate(b: &mut Builder, op: Op) -> Option<()> {
    let generate = b.defined_by::<Generate>(Extract(op).tensor(b))?;
    // With several users, each would compute the element again.
    (b.single_user(generate.result(b)).is_some() && effects::summary(b, generate).is_empty())
        .then_some(())?;
    let (body, indices) = (b.body(generate), Extract(op).indices(b));
    let element = b.clone_body(body, &indices, &mut ValueMap::default());
    b.replace(op, &element);
    Some(())
}

fn pad_by_nothing(b: &mut Builder, op: Op) -> Option<()> {
    let (pad, source) = (Pad(op), Pad(op).source(b));
    (pad.nofold(b).is_none() && (0..b.ty(source).rank()).all(|dim| pad.keeps_dim(b, dim)))
        .then_some(())?;
    replace_by_cast(b, op, source)
}

fn static_pad(b: &mut Builder, op: Op) -> Option<()> {
    let (pad, ty) = (Pad(op), b.ty(b.result(op)));
    let (source, amounts) = (before_cast(b, pad.source(b)), [pad.mixed_low(b), pad.mixed_high(b)]);
    let folded = amounts
        .clone()
        .map(|side| side.into_iter().map(|amount| b.mixed(amount)).collect::<Mixeds>());
    (source != pad.source(b) || folded != amounts).then_some(())?;
    let [(low, low_values), (high, high_values)] = folded.map(|side| Mixed::split(&side));
    let size = |(dim, &known): (usize, &i64)| {
        let size = shaped::sum(b.ty(source).shape()[dim], shaped::sum(low[dim], high[dim]));
        ((size >= 0 || size == DYNAMIC) && shaped::compatible(size, known))
            .then_some(size.max(known))
    };
    let shape: Shape = ty.shape().iter().enumerate().map(size).collect::<Option<_>>()?;
    let new = Pad::build(
        b,
        source,
        &low_values,
        &high_values,
        &low,
        &high,
        shaped::with_shape(ty, &shape),
    );
    let (nofold, from, to) = (pad.nofold(b).map(|()| Attr::Unit), pad.region(b), new.region(b));
    b.set_attr(new, "nofold", nofold);
    b.move_blocks(from, to);
    let result = new.result(b);
    replace_by_cast(b, op, result)
}
