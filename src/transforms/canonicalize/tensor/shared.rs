//! Rewrites that are the same for tensors and memrefs.

use crate::analysis::{bounds, effects};
use crate::dialects::interfaces::Size;
use crate::dialects::shaped::{self, Dim, Groups, Slice, Window};
use crate::dialects::{affine, memref, scf, tensor};
use crate::ir::{AffineExpr, Builder, DYNAMIC, Ir, Mixed, Mixeds, Op, Shape, Type, Value};

fn can_cast(from: Type, to: Type) -> bool {
    from == to
        || if from.is_tensor() {
            shaped::compatible_shapes(from, to)
        } else {
            memref::can_cast(from, to)
        }
}

pub fn cast_source(ir: &Ir, value: Value) -> Option<Value> {
    let cast = ir
        .defining_op(value)
        .filter(|&op| ir.is::<tensor::Cast>(op) || ir.is::<memref::Cast>(op))?;
    Some(ir.operands(cast)[0])
}

/// The source of a cast that only forgets sizes or strides, or else `value` itself.
pub fn before_cast(ir: &Ir, value: Value) -> Value {
    let knows_as_much = |&source: &Value| {
        let (from, to) = (ir.ty(source), ir.ty(value));
        let mut sizes = from.shape().iter().zip(to.shape());
        from.is_ranked()
            && to.is_ranked()
            && match from.is_tensor() {
                true => {
                    sizes.all(|(&known, &kept)| kept == DYNAMIC || kept == known)
                        && shaped::with_shape(from, to.shape()) == to
                }
                false => memref::is_widening(from, to),
            }
    };
    cast_source(ir, value).filter(knows_as_much).unwrap_or(value)
}

/// Replaces `op` by `value`, cast to the type that its users know. In code that never runs the two
/// types may contradict each other, and then nothing is done.
pub fn replace_by_cast(b: &mut Builder, op: Op, value: Value) -> Option<()> {
    let ty = b.ty(b.result(op));
    can_cast(b.ty(value), ty).then_some(())?;
    let heir = b.defining_op(value).filter(|&heir| b.def(heir) == b.def(op));
    b.forward(op, heir.as_slice());
    let value = shaped::cast(b, value, ty);
    b.replace(op, &[value]);
    Some(())
}

pub fn dim_of_origin(b: &mut Builder, op: Op) -> Option<()> {
    let (source, dim) = (Dim(op).source(b), Dim(op).constant_dim(b)?);
    matches!(Size::of(b, source, dim), Size::SameAs(origin, _) if origin != source).then_some(())?;
    let size = shaped::dim(b, source, dim).as_value()?;
    b.replace(op, &[size]);
    Some(())
}

pub fn merge_casts(b: &mut Builder, op: Op) -> Option<()> {
    let middle = b.operands(op)[0];
    let (first, ty) = (cast_source(b, middle)?, b.ty(b.result(op)));
    // What only the middle type says would be lost.
    let mut sizes = b.ty(middle).shape().iter().enumerate().filter(|(_, size)| **size != DYNAMIC);
    let is_told =
        |(dim, size)| [b.ty(first), ty].iter().any(|end| end.shape().get(dim) == Some(size));
    (sizes.all(is_told) && (b.ty(first).is_ranked() || ty.is_ranked())).then_some(())?;
    replace_by_cast(b, op, first)
}

/// `size` as a constant if it is one that a type can have.
fn known_size(ir: &Ir, size: Mixed) -> Mixed {
    ir.constant_int(size).filter(|&size| size >= 0).map_or(size, Mixed::Static)
}

/// For an op that lists a size for each `?` in its result, moves constant ones into the type.
pub fn static_sizes(b: &mut Builder, op: Op) -> Option<()> {
    let group = b.def(op).operands.iter().position(|group| group.name == "dynamic_sizes")?;
    let ty = Some(b.ty(b.result(op))).filter(|ty| ty.layout().is_none())?;
    let sizes = Mixed::join(ty.shape(), b.operand_group(op, group));
    let (shape, dynamic) =
        Mixed::split(&sizes.into_iter().map(|size| known_size(b, size)).collect::<Mixeds>());
    (shape[..] != *ty.shape()).then_some(())?;
    let spec = b.spec(op).results(&[shaped::with_shape(ty, &shape)]);
    let new = b.op(spec);
    b.set_operand_group(new, group, &dynamic);
    let result = b.result(new);
    replace_by_cast(b, op, result)
}

/// For an op whose result does not depend on the sizes and strides of its operands.
pub fn access_through_cast(b: &mut Builder, op: Op) -> Option<()> {
    let operands: Vec<Value> = b.operands(op).to_vec();
    let is_accessed =
        |value| b.accesses(op).any(|(other, access)| other == value && !access.is_empty());
    let plain: Vec<Value> = operands
        .iter()
        .map(|&value| if is_accessed(value) { before_cast(b, value) } else { value })
        .collect();
    let still_agree =
        !b.is::<memref::Copy>(op) || shaped::compatible_shapes(b.ty(plain[0]), b.ty(plain[1]));
    (plain != operands && still_agree).then(|| b.set_operands(op, &plain))
}

/// `slice` with its constants static, as far as it is then still valid in `whole`.
pub fn folded_slice(ir: &Ir, slice: &Slice, whole: Type) -> Option<Slice> {
    let sizes = slice.sizes.iter().map(|&size| known_size(ir, size)).collect();
    let mut folded = Slice { sizes, ..slice.folded(ir) };
    while let Some(dim) = folded.dim_outside(whole.shape()) {
        folded.offsets[dim] = slice.offsets[dim].as_value()?.into();
    }
    let is_sound =
        folded.lists().into_iter().flatten().all(|&entry| entry != Mixed::Static(DYNAMIC));
    is_sound.then_some(folded)
}

pub fn shape_of(slice: &Slice, kept: &[usize]) -> Shape {
    let sizes = slice.shape();
    kept.iter().map(|&dim| sizes[dim]).collect()
}

fn replace_by_slice(
    b: &mut Builder,
    op: Op,
    source: Value,
    slice: &Slice,
    kept: &[usize],
) -> Option<()> {
    let part = shaped::extract_slice_as(b, source, slice, &shape_of(slice, kept));
    replace_by_cast(b, op, part)
}

pub fn static_slice(b: &mut Builder, op: Op) -> Option<()> {
    let (window, slice) = (Window(op), Slice::of(b, op));
    let source = before_cast(b, window.source(b));
    let folded = folded_slice(b, &slice, b.ty(source))?;
    (source != window.source(b) || folded != slice).then_some(())?;
    let kept = window.kept_dims(b);
    replace_by_slice(b, op, source, &folded, &kept)
}

pub fn whole_slice(b: &mut Builder, op: Op) -> Option<()> {
    let source = Window(op).source(b);
    (b.ty(source).rank() == b.ty(b.result(op)).rank()
        && bounds::is_whole(b, source, &Slice::of(b, op)))
    .then_some(())?;
    replace_by_cast(b, op, source)
}

pub fn slice_of_slice(b: &mut Builder, op: Op) -> Option<()> {
    let (outer, middle) = (Window(op), Window(op).source(b));
    let inner = b.defined_by::<Window>(middle)?;
    // Bufferization pairs the slices of a tile that is updated with their insertions, level by
    // level.
    let is_updated = |&used| effects::may_update(b, used);
    let owner = b.op_around(inner.source(b));
    let is_shared = b.defining_op(inner.source(b)).is_none()
        && owner.is_some_and(|owner| b.is::<scf::Forall>(owner));
    (b.ty(middle).is_memref() || !(is_shared || b.uses(middle).iter().any(is_updated)))
        .then_some(())?;

    let (mut merged, within, along) = (inner.slice(b), outer.slice(b), inner.kept_dims(b));
    for (at, &dim) in along.iter().enumerate() {
        let stride = b.constant_int(merged.strides[dim])?;
        let start = AffineExpr::Dim(0) + AffineExpr::Dim(1) * stride;
        merged.offsets[dim] = affine::apply(b, start, &[merged.offsets[dim], within.offsets[at]]);
        merged.sizes[dim] = within.sizes[at];
        merged.strides[dim] = affine::apply(b, AffineExpr::Dim(0) * stride, &[within.strides[at]]);
    }
    let kept: Vec<usize> = outer.kept_dims(b).into_iter().map(|at| along[at]).collect();
    let source = inner.source(b);
    replace_by_slice(b, op, source, &merged, &kept)
}

fn replace_by_collapse(b: &mut Builder, op: Op, source: Value, groups: &Groups) -> Option<()> {
    let ty = b.ty(source);
    (ty.is_tensor() || memref::is_collapsible(ty, groups) == Some(true)).then_some(())?;
    let merged = shaped::collapse_shape(b, source, groups);
    replace_by_cast(b, op, merged)
}

pub fn collapse_through_cast(b: &mut Builder, op: Op) -> Option<()> {
    let source =
        Some(before_cast(b, b.operands(op)[0])).filter(|&source| source != b.operands(op)[0])?;
    let groups = Some(shaped::groups(b, op)).filter(|groups| !groups.is_empty())?;
    replace_by_collapse(b, op, source, &groups)
}

pub fn merge_collapses(b: &mut Builder, op: Op) -> Option<()> {
    let inner = b.defining_op(b.operands(op)[0]).filter(|&inner| b.def(inner) == b.def(op))?;
    let (first, source) = (shaped::groups(b, inner), b.operands(inner)[0]);
    let groups: Groups = shaped::groups(b, op)
        .into_iter()
        .map(|run| first[run.start].start..first[run.end - 1].end)
        .collect();
    (!groups.is_empty()).then_some(())?;
    replace_by_collapse(b, op, source, &groups)
}

pub fn static_expand(b: &mut Builder, op: Op) -> Option<()> {
    let (result, source, groups) = (b.result(op), b.operands(op)[0], shaped::groups(b, op));
    let size = |dim| match Size::of(b, result, dim) {
        Size::Is(Mixed::Static(size)) if size < 0 => None,
        Size::Is(size) => Some(size),
        Size::SameAs(..) => None,
    };
    let sizes: Mixeds = (0..b.ty(result).rank()).map(size).collect::<Option<_>>()?;
    let shape = Mixed::split(&sizes).0;
    let needed = shaped::with_shape(b.ty(source), &shaped::collapsed_shape(&shape, &groups));
    (shape[..] != *b.ty(result).shape() && shaped::compatible_shapes(needed, b.ty(source)))
        .then_some(())?;
    let expanded = shaped::expand_shape(b, source, &groups, &sizes);
    replace_by_cast(b, op, expanded)
}
