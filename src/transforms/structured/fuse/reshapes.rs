//! Lets a loop take its slices before a reshape, so that the producer behind that can be fused.

use crate::dialects::shaped::{self, Slice, Window};
use crate::dialects::tensor::{CollapseShape, ExpandShape};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::{Const, Dim};
use crate::ir::{Builder, Ir, Mixed, Op, Value};

pub fn is_reshape(ir: &Ir, op: Op) -> bool {
    ir.is::<CollapseShape>(op) || ir.is::<ExpandShape>(op)
}

/// Turns each slice in `scope` of a reshape of `value` into a reshape of a slice of `value`.
pub fn slice_first(ir: &mut Ir, value: Value, scope: Op) {
    let outside = |&op: &Op| is_reshape(ir, op) && !ir.contains(scope, op);
    for reshape in ir.users(value).filter(outside).collect::<Vec<_>>() {
        let result = ir.result(reshape);
        slice_first(ir, result, scope);
        let windows = ir.users(result).filter_map(|user| ir.cast::<Window>(user));
        let inside =
            |window: &Window| ir.contains(scope, *window) && window.slice(ir).has_unit_strides(ir);
        for window in windows.filter(inside).collect::<Vec<_>>() {
            let b = &mut ir.before(window);
            let part = covered(b, reshape, window);
            b.replace(window, &[part]);
        }
        if ir.is_unused(reshape) {
            ir.erase(reshape);
        }
    }
}

/// The contents of `window`, from the least box of the source of `reshape` that holds them. Of each
/// group of dims, only the first that is not a unit dim is cut.
fn covered(b: &mut Builder, reshape: Op, window: Window) -> Value {
    let (source, groups) = (b.operands(reshape)[0], shaped::groups(b, reshape));
    let collapses = b.is::<CollapseShape>(reshape);
    let mut fine = shaped::dims(b, if collapses { source } else { b.result(reshape) });
    let (mut outer, mut inner) = (Slice::leading(&shaped::dims(b, source)), window.slice(b));
    for (coarse, group) in groups.iter().enumerate() {
        let cut = group.clone().find(|&dim| fine[dim] != 1.into()).unwrap_or(group.start);
        let stride = product(b, &fine[cut + 1..group.end]);
        if collapses {
            // An empty source has no slice to divide up.
            let stride = affine::max(b, &[Dim(0), Const(1)], &[stride]);
            let given = [inner.offsets[coarse], inner.sizes[coarse], stride];
            let first = Dim(0).floor_div(Dim(2));
            outer.sizes[cut] =
                affine::apply(b, (Dim(0) + Dim(1)).ceil_div(Dim(2)) - first.clone(), &given);
            outer.offsets[cut] = affine::apply(b, first, &given);
            inner.offsets[coarse] = affine::apply(b, Dim(0).modulo(Dim(2)), &given);
        } else {
            outer.offsets[coarse] = product(b, &[inner.offsets[cut], stride]);
            outer.sizes[coarse] = product(b, &[inner.sizes[cut], stride]);
            (fine[cut], inner.offsets[cut]) = (inner.sizes[cut], 0.into());
        }
    }
    let part = shaped::extract_slice(b, source, &outer);
    let part = match collapses {
        true => shaped::collapse_shape(b, part, &groups),
        false => shaped::expand_shape(b, part, &groups, &fine),
    };
    shaped::extract_slice_as(b, part, &inner, b.ty(b.result(window)).shape())
}

fn product(b: &mut Builder, factors: &[Mixed]) -> Mixed {
    factors.iter().fold(Mixed::Static(1), |left, &right| match (left, right) {
        (Mixed::Static(factor), other) | (other, Mixed::Static(factor)) => {
            affine::apply(b, Dim(0) * factor, &[other])
        }
        (Mixed::Dynamic(left), Mixed::Dynamic(right)) => {
            b.value(&arith::MULI, &[left, right]).into()
        }
    })
}
