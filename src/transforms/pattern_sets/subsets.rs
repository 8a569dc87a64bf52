//! Rewrites that merge a slice with the slice or the reshape of unit dims next to it.

use crate::analysis::bounds;
use crate::dialects::shaped::{self, Slice, Window};
use crate::dialects::tensor::{
    CollapseShape, ExpandShape, ExtractSlice, InsertSlice, ParallelInsertSlice,
};
use crate::ir::{Builder, Ir, Op, OpDef, Type, Use, Value};
use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(reshapes, "unit-reshape-of-slice", |b, op| {
        slice_in_shape(b, op, before_unit_reshape(b, b.result(op))?)
    }),
    Pattern::on_any(inserts, "insert-of-unit-reshape", |b, op| {
        insert_in_shape(b, op, before_unit_reshape(b, b.operands(op)[0])?)
    }),
    Pattern::on(InsertSlice::DEF, "rank-expansion-of-slice", |b, op| {
        slice_in_shape(b, op, before_whole_insert(b, b.result(op))?)
    }),
    Pattern::on_any(inserts, "insert-of-whole-insert", |b, op| {
        insert_in_shape(b, op, before_whole_insert(b, b.operands(op)[0])?)
    }),
    Pattern::on(ExtractSlice::DEF, "slice-of-rank-expansion", slice_of_rank_expansion),
];

fn reshapes(def: &OpDef) -> bool {
    [ExpandShape::DEF, CollapseShape::DEF].contains(&def)
}

fn inserts(def: &OpDef) -> bool {
    [InsertSlice::DEF, ParallelInsertSlice::DEF].contains(&def)
}

/// What `value` is a reshape of, if that only adds or drops dims of size 1.
pub fn before_unit_reshape(ir: &Ir, value: Value) -> Option<Value> {
    let op = ir.defining_op(value).filter(|&op| reshapes(ir.def(op)))?;
    let source = ir.operands(op)[0];
    let fine = ir.ty(if ir.is::<ExpandShape>(op) { value } else { source }).shape();
    let groups = shaped::groups(ir, op);
    let is_unit = groups.into_iter().all(|group| group.filter(|&dim| fine[dim] != 1).count() <= 1);
    is_unit.then_some(source)
}

/// The part whose insertion makes all of `value`.
fn before_whole_insert(ir: &Ir, value: Value) -> Option<Value> {
    let insert = ir.defined_by::<InsertSlice>(value)?;
    bounds::is_whole(ir, insert.dest(ir), &Slice::of(ir, insert)).then(|| insert.source(ir))
}

fn has_shape(slice: &Slice, ty: Type) -> bool {
    slice.kept_dims(ty.shape()).is_some()
}

/// Replaces `op`, which is the slice `part` but for unit dims, by one slice.
fn slice_in_shape(b: &mut Builder, op: Op, part: Value) -> Option<()> {
    let (window, ty) = (b.defined_by::<Window>(part)?, b.ty(b.result(op)));
    let (source, slice) = (window.source(b), window.slice(b));
    has_shape(&slice, ty).then_some(())?;
    replace_by_slice(b, op, source, &slice)
}

fn replace_by_slice(b: &mut Builder, op: Op, source: Value, slice: &Slice) -> Option<()> {
    let ty = b.ty(b.result(op));
    let part = shaped::extract_slice_as(b, source, slice, ty.shape());
    (b.ty(part) == ty).then(|| b.replace(op, &[part]))
}

/// Makes `op` insert `part`, which is what it inserts now but for unit dims.
fn insert_in_shape(b: &mut Builder, op: Op, part: Value) -> Option<()> {
    has_shape(&Slice::of(b, op), b.ty(part)).then(|| b.set_operand(Use { op, index: 0 }, part))
}

fn slice_of_rank_expansion(b: &mut Builder, op: Op) -> Option<()> {
    let (whole, slice) = (Window(op).source(b), Window(op).slice(b));
    let source = before_whole_insert(b, whole)?;
    let kept = Slice::of(b, b.defining_op(whole)?).kept_dims(b.ty(source).shape())?;
    let [offsets, sizes, strides] =
        slice.lists().map(|list| kept.iter().map(|&dim| list[dim]).collect());
    let inner = Slice { offsets, sizes, strides };
    let is_taken = |dim| kept.contains(&dim) || slice.sizes[dim] == 1.into();
    ((0..slice.sizes.len()).all(is_taken) && has_shape(&inner, b.ty(b.result(op)))).then_some(())?;
    replace_by_slice(b, op, source, &inner)
}
