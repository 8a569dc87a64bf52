//! Canonical forms of `memref` ops.

use super::tensor::shared;
use crate::analysis::effects::{effects, root_buffer};
use crate::dialects::memref::{
    Alloc, Alloca, Cast, CollapseShape, Copy, Dealloc, Dim, ExpandShape, Load, Prefetch, Store,
    SubView,
};
use crate::dialects::{affine, vector};
use crate::ir::{Access, Builder, Ir, Op, Traits, Value};
use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(Dim::DEF, "dim-of-origin", shared::dim_of_origin),
    Pattern::on(Cast::DEF, "merge-casts", shared::merge_casts),
    Pattern::on(Alloc::DEF, "unread-buffer", unread_buffer),
    Pattern::on(Alloc::DEF, "static-sizes", shared::static_sizes),
    Pattern::on(Alloca::DEF, "unread-buffer", unread_buffer),
    Pattern::on(Alloca::DEF, "static-sizes", shared::static_sizes),
    Pattern::on(Copy::DEF, "copy-of-nothing", copy_of_nothing),
    Pattern::on(Copy::DEF, "access-through-cast", shared::access_through_cast),
    Pattern::on(Load::DEF, "access-through-cast", shared::access_through_cast),
    Pattern::on(Store::DEF, "access-through-cast", shared::access_through_cast),
    Pattern::on(Prefetch::DEF, "access-through-cast", shared::access_through_cast),
    Pattern::on(Dealloc::DEF, "access-through-cast", shared::access_through_cast),
    Pattern::on(affine::Load::DEF, "access-through-cast", shared::access_through_cast),
    Pattern::on(affine::Store::DEF, "access-through-cast", shared::access_through_cast),
    Pattern::on(SubView::DEF, "whole-slice", shared::whole_slice),
    Pattern::on(SubView::DEF, "static-slice", shared::static_slice),
    Pattern::on(SubView::DEF, "slice-of-slice", shared::slice_of_slice),
    Pattern::on(CollapseShape::DEF, "collapse-through-cast", shared::collapse_through_cast),
    Pattern::on(CollapseShape::DEF, "merge-collapses", shared::merge_collapses),
    Pattern::on(ExpandShape::DEF, "static-expand", shared::static_expand),
];

fn copy_of_nothing(b: &mut Builder, op: Op) -> Option<()> {
    let (source, target) = (Copy(op).source(b), Copy(op).target(b));
    let is_empty = [source, target].iter().any(|&side| b.ty(side).shape().contains(&0));
    (source == target || is_empty).then(|| b.erase(op))
}

/// Erases a buffer that is only written and freed, with the ops that do so.
fn unread_buffer(b: &mut Builder, op: Op) -> Option<()> {
    let buffer = b.result(op);
    let (mut views, mut doomed) = (vec![buffer], vec![op]);
    while let Some(view) = views.pop() {
        for used in b.uses(view) {
            let is_view =
                b.has(used.op, Traits::VIEW) && used.index == 0 && b.results(used.op).len() == 1;
            views.extend(is_view.then(|| b.result(used.op)));
            (is_view || only_writes(b, used.op, view, buffer)).then_some(())?;
            doomed.push(used.op);
        }
    }
    doomed.into_iter().rev().for_each(|op| b.erase(op));
    Some(())
}

/// Whether all that `op` does is to write or free `view`, a view of `buffer`.
fn only_writes(ir: &Ir, op: Op, view: Value, buffer: Value) -> bool {
    let is_ours =
        |value: Option<Value>| value.is_some_and(|value| root_buffer(ir, value) == buffer);
    ir.results(op).is_empty()
        && vector::masking(ir, op).is_none()
        && ir.accesses(op).all(|(value, access)| value != view || !access.is_empty())
        && effects(ir, op).all(|effect| effect.access == Access::READ || is_ours(effect.buffer))
}
