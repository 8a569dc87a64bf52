//! Splitting and merging runs of dims.

use std::ops::Range;

use super::dim::same_size;
use super::{conversion, product, same_element, with_shape};
use crate::dialects::interfaces::Size;
use crate::dialects::{memref, tensor};
use crate::ir::{
    Attr, AttrKind, Builder, DYNAMIC, Folded, Ir, Mixed, Op, OpSpec, Shape, Type, Value, Verdict,
    kind, require,
};

/// For each dim of the collapsed type, the dims of the expanded type that it stands for.
pub type Groups = Vec<Range<usize>>;

/// Holds `[[0, 1], [2]]`.
pub struct Reassociation;

impl AttrKind for Reassociation {
    type Read = Groups;
    type Write<'a> = &'a [Range<usize>];
    const SUMMARY: &str = "runs of consecutive dims from 0 up, such as [[0, 1], [2]]";

    fn read(attr: &Attr) -> Option<Groups> {
        let mut end = 0;
        let run = |dims: Vec<i64>| {
            let start = end;
            end += dims.len();
            (start < end && dims.into_iter().eq(start as i64..end as i64)).then_some(start..end)
        };
        kind::ArrayOf::<kind::ArrayOf<kind::I64>>::read(attr)?.into_iter().map(run).collect()
    }

    fn write(groups: Self::Write<'_>) -> Attr {
        let run =
            |group: &Range<usize>| Attr::array(group.clone().map(|dim| Attr::i64(dim as i64)));
        Attr::array(groups.iter().map(run))
    }
}

pub fn collapsed_shape(shape: &[i64], groups: &[Range<usize>]) -> Shape {
    let merged = |sizes: &[i64]| {
        if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, product) }
    };
    groups.iter().map(|group| merged(&shape[group.clone()])).collect()
}

/// Merges each group of dims of a tensor, or of a memref in which they are contiguous.
pub fn collapse_shape(b: &mut Builder, source: Value, groups: &[Range<usize>]) -> Value {
    let from = b.ty(source);
    let (def, ty) = if from.is_tensor() {
        (tensor::CollapseShape::DEF, with_shape(from, &collapsed_shape(from.shape(), groups)))
    } else {
        (memref::CollapseShape::DEF, memref::collapsed_type(from, groups))
    };
    let spec = OpSpec::new(def).operands(&[source]).results(&[ty]);
    let op = b.op(spec.attr("reassociation", Reassociation::write(groups)));
    b.result(op)
}

/// Splits each dim of a tensor or memref into its group of `sizes`.
pub fn expand_shape(
    b: &mut Builder,
    source: Value,
    groups: &[Range<usize>],
    sizes: &[Mixed],
) -> Value {
    let (shape, dynamic) = Mixed::split(sizes);
    // A dim must be dynamic exactly if its group has a dynamic size.
    let (given, needed) = (b.ty(source), collapsed_shape(&shape, groups));
    let (from, def, ty) = if given.is_tensor() {
        (with_shape(given, &needed), tensor::ExpandShape::DEF, with_shape(given, &shape))
    } else {
        let from = memref::with_sizes(given, &needed);
        (from, memref::ExpandShape::DEF, memref::expanded_type(from, groups, &shape))
    };
    let source = super::cast(b, source, from);
    let spec = OpSpec::new(def).operands(&[source]).operands(&dynamic).results(&[ty]);
    let spec = spec.attr("reassociation", Reassociation::write(groups));
    let op = b.op(spec.attr("static_output_shape", Attr::i64s(&shape)));
    b.result(op)
}

/// The groups of an `expand_shape` or a `collapse_shape`.
pub fn groups(ir: &Ir, op: Op) -> Groups {
    ir.attr(op, "reassociation").and_then(Reassociation::read).unwrap_or_default()
}

fn output_shape(ir: &Ir, op: Op) -> (std::sync::Arc<[i64]>, &[Value]) {
    let statics = ir.attr(op, "static_output_shape").and_then(kind::I64s::read);
    (statics.unwrap_or_default(), &ir.operands(op)[1..])
}

pub fn expanded_size(ir: &Ir, op: Op, _: Value, dim: usize) -> Option<Size> {
    let (statics, values) = output_shape(ir, op);
    Some(Size::Is(Mixed::join(&statics, values)[dim]))
}

pub fn collapsed_size(ir: &Ir, op: Op, _: Value, dim: usize) -> Option<Size> {
    let source = ir.operands(op)[0];
    let mut large = groups(ir, op)[dim].clone().filter(|&at| ir.ty(source).shape()[at] != 1);
    large.next().filter(|_| large.next().is_none()).map(|only| Size::SameAs(source, only))
}

pub fn verify_groups(ir: &Ir, op: Op, expanded: Type, collapsed: Type) -> Verdict {
    same_element(expanded, collapsed)?;
    let groups = groups(ir, op);
    require!(groups.len() == collapsed.rank(), "needs a group of dims for each dim of {collapsed}");
    let Some(last) = groups.last() else {
        let unit = |&size: &i64| size == 1 || (size == DYNAMIC && expanded.is_tensor());
        require!(
            expanded.shape().iter().all(unit),
            "needs {expanded} to have one element, as {collapsed} has"
        );
        return Ok(());
    };
    require!(last.end == expanded.rank(), "needs groups that cover the dims of {expanded}");
    let shape = collapsed_shape(expanded.shape(), &groups);
    require!(
        shape[..] == *collapsed.shape(),
        "has groups that turn {expanded} into the shape of {}, not that of {collapsed}",
        with_shape(collapsed, &shape)
    );
    Ok(())
}

pub fn verify_output_shape(ir: &Ir, op: Op) -> Verdict {
    let ((statics, values), ty) = (output_shape(ir, op), ir.ty(ir.result(op)));
    require!(statics.len() == ty.rank(), "needs an `output_shape` entry for each dim of {ty}");
    let unknown = statics.iter().filter(|&&size| size == DYNAMIC).count();
    require!(unknown == values.len(), "needs {unknown} dynamic sizes, not {}", values.len());
    // On tensors MLIR lets the type overrule the list.
    let fits = |(&size, &given): (&i64, &i64)| ty.is_tensor() || size == DYNAMIC || size == given;
    require!(ty.shape().iter().zip(&*statics).all(fits), "needs an `output_shape` that fits {ty}");
    Ok(())
}

/// Checks a `reshape`, whose second operand holds the sizes of its result.
pub fn verify_shape_operand(ir: &Ir, op: Op) -> Verdict {
    let ((from, to), sizes) = (conversion(ir, op), ir.ty(ir.operands(op)[1]));
    same_element(from, to)?;
    let integers = sizes.element().is_signless() || sizes.element().is_index();
    require!(sizes.rank() == 1 && integers, "needs a 1-D shape of integers, not {sizes}");
    require!(
        !to.is_ranked() || sizes.shape() == [to.rank() as i64],
        "needs a shape of {} sizes for {to}",
        to.rank()
    );
    Ok(())
}

/// Whether `op` is an `expand_shape` or a `collapse_shape`.
pub fn is_regrouping(ir: &Ir, op: Op) -> bool {
    ir.def(op).attributes.iter().any(|spec| spec.name == "reassociation")
}

/// Whether `outer`, applied to something of the shape that `inner` gives, brings back the sizes of
/// the source of `inner`.
pub fn undoes(ir: &Ir, outer: Op, inner: Op) -> bool {
    if !is_regrouping(ir, outer) || !is_regrouping(ir, inner) {
        return false;
    }
    let (original, result, runs) = (ir.operands(inner)[0], ir.result(outer), groups(ir, outer));
    let shape = ir.ty(result).shape();
    // The number of elements decides one size, of the whole or of each run, if no other is 0.
    let is_open =
        |&dim: &usize| !same_size(ir, Size::of(ir, original, dim), Size::of(ir, result, dim));
    let is_decided = |mut dims: Range<usize>| match dims.clone().find(is_open) {
        Some(open) => dims.all(|dim| dim == open || shape[dim] > 0 && !is_open(&dim)),
        None => true,
    };
    let by_runs = || shape.len() == runs.len() || runs.iter().cloned().all(is_decided);
    ir.ty(original).shape() == shape
        && (is_decided(0..shape.len()) || (runs == groups(ir, inner) && by_runs()))
}

/// Folds a reshape that changes nothing, that undoes the one before it, or of a constant.
pub fn fold_reshape(ir: &Ir, op: Op) -> Option<Folded> {
    let (source, ty) = (ir.operands(op)[0], ir.ty(ir.result(op)));
    if let Some(constant @ Attr::Dense(dense)) = &ir.constant(source)
        && ty.has_static_shape()
        && (dense.is_splat() || ir.uses(source).len() == 1)
    {
        return constant.reshaped(ty).map(Folded::Constant);
    }
    let original = ir
        .defining_op(source)
        .filter(|&inner| undoes(ir, op, inner))
        .map(|inner| ir.operands(inner)[0]);
    std::iter::once(source).chain(original).find(|&value| ir.ty(value) == ty).map(Folded::Value)
}
