//! Giving storage in a loop sizes that the loop does not change, so that it can be hoisted.

use crate::analysis::bounds;
use crate::diagnostic::Result;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::scf::{Axis, Loop};
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::{arith, memref, tensor};
use crate::ir::AffineExpr::{self, Const, Dim};
use crate::ir::{Builder, DYNAMIC, Ir, Mixed, Mixeds, Op, Value};
use crate::transforms::pad_and_concat::border;
use crate::transforms::temporaries;
use crate::transforms::tidy::tidily;

/// In elements.
const MOST_ON_STACK: i64 = 1 << 16;

/// Replaces a `tensor.empty`, `tensor.pad` or `memref.alloca` by a part of one that is large enough
/// for all trips of the `count` loops around it, and gives that one.
pub fn make_loop_independent(ir: &mut Ir, op: Op, count: usize) -> Result<Op> {
    let loops = ir.ancestry(op).filter(|&it| ir.is::<Loop>(it));
    let outer =
        loops.take(count).last().ok_or_else(|| ir.error(op, "there is no loop around it"))?;
    tidily(ir, |ir| {
        let b = &mut ir.before(op);
        let largest = |b: &mut Builder, sizes: &[Mixed]| -> Result<Mixeds> {
            // The bound of a loop with no trip may be negative.
            let natural = |size: Mixed| size.as_static().map_or(size, |it| it.max(0).into());
            let all = sizes
                .iter()
                .map(|&size| limit(b, size, true, outer).map(natural))
                .collect::<Option<_>>();
            all.ok_or_else(|| b.error(op, "its sizes have no bound that holds for all trips"))
        };
        let (whole, part) = if let Some(pad) = b.cast::<tensor::Pad>(op)
            && let Some(fill) = border(b, pad)
        {
            let (low, high, source) = (pad.mixed_low(b), pad.mixed_high(b), pad.source(b));
            let (most_low, most_high) = (largest(b, &low)?, largest(b, &high)?);
            if (&most_low, &most_high) == (&low, &high) {
                return Ok(op);
            }
            let known = |amount: Mixed| amount.as_static().unwrap_or(DYNAMIC);
            let size = |dim: usize| {
                shaped::sum(
                    b.ty(source).shape()[dim],
                    shaped::sum(known(most_low[dim]), known(most_high[dim])),
                )
            };
            let shape: Vec<i64> = (0..low.len()).map(size).collect();
            let whole = tensor::Pad::create(b, source, &most_low, &most_high, fill, &shape);
            let kept = b.attr(op, "nofold").cloned();
            b.set_attr(whole, "nofold", kept);
            let mut slice = Slice::leading(&shaped::dims(b, source));
            for dim in 0..low.len() {
                slice.offsets[dim] = affine::sub(b, most_low[dim], low[dim]);
                slice.sizes[dim] = affine::apply(
                    b,
                    Dim(0) + Dim(1) + Dim(2),
                    &[slice.sizes[dim], low[dim], high[dim]],
                );
            }
            (whole.0, shaped::extract_slice(b, b.result(whole), &slice))
        } else if b.is::<tensor::Empty>(op)
            || b.is::<memref::Alloca>(op) && b.ty(b.result(op)).layout().is_none()
        {
            let (ty, sizes) = (b.ty(b.result(op)), typed_dims(b, b.result(op)));
            let most = largest(b, &sizes)?;
            if most == sizes {
                return Ok(op);
            }
            if ty.is_tensor() {
                let whole = temporaries::empty(b, ty, &most);
                (
                    b.defining_op(whole).unwrap_or(op),
                    shaped::extract_slice(b, whole, &Slice::leading(&sizes)),
                )
            } else {
                let (shape, dynamic) = Mixed::split(&most);
                if shape.iter().fold(1i64, |all, &size| all.saturating_mul(size.max(1)))
                    > MOST_ON_STACK
                {
                    return Err(b.error(op, "the bound on its size is too large for the stack"));
                }
                let whole = memref::Alloca::build(b, &dynamic, &[], shaped::with_shape(ty, &shape));
                let kept = b.attr(op, "alignment").cloned();
                b.set_attr(whole, "alignment", kept);
                (whole.0, dense_start(b, b.result(whole), &sizes, op))
            }
        } else {
            let message =
                "this needs a `tensor.empty`, a uniform `tensor.pad` or a dense `memref.alloca`";
            return Err(b.error(op, message));
        };
        let ty = b.ty(b.result(op));
        let part = shaped::cast(b, part, ty);
        ir.forward(op, &[whole]);
        ir.replace(op, &[part]);
        Ok(whole)
    })
}

/// The start of `buffer`, as a row-major memref with `sizes` and the type that `like` gives.
fn dense_start(b: &mut Builder, buffer: Value, sizes: &[Mixed], like: Op) -> Value {
    let mut slice = Slice::new(&[0.into()], sizes);
    slice.strides = sizes.iter().map(|_| 1.into()).collect();
    for dim in (1..sizes.len()).rev() {
        slice.strides[dim - 1] = match (slice.strides[dim], sizes[dim]) {
            (Mixed::Static(stride), Mixed::Static(size)) => shaped::product(stride, size).into(),
            (stride, size) => {
                let factors = arith::values_of(b, &[stride, size]);
                b.value(&arith::MULI, &factors).into()
            }
        };
    }
    let spec = slice.spec(memref::ReinterpretCast::DEF, &[buffer]).results(&[b.ty(b.result(like))]);
    let view = b.op(spec);
    b.result(view)
}

/// A bound on `quantity`, from above if `is_upper`, that depends on nothing in the loop `outer`.
fn limit(b: &mut Builder, quantity: Mixed, is_upper: bool, outer: Op) -> Option<Mixed> {
    let Some(value) = quantity.as_value().filter(|&value| b.is_defined_in(value, outer)) else {
        return Some(quantity);
    };
    let symbolic = if let Some(axis) = Axis::of(b, value) {
        let end = first_limit(b, if is_upper { &axis.upper } else { &axis.lower }, is_upper, outer);
        end.map(|end| affine::sub(b, end, i64::from(is_upper).into()))
    } else if let Some(op) = b.defined_by::<affine::Apply>(value) {
        first_limit(b, &op.applied(b), is_upper, outer)
    } else if let Some(op) = b.defined_by::<affine::Min>(value).filter(|_| is_upper) {
        first_limit(b, &op.applied(b), is_upper, outer)
    } else {
        None
    };
    let sum = bounds::sum(b, quantity);
    let known = if is_upper { bounds::upper_bound(b, &sum) } else { bounds::lower_bound(b, &sum) };
    known.map(Mixed::Static).or(symbolic)
}

/// The limit of the first result of `map` that is linear and has one.
fn first_limit(b: &mut Builder, map: &AppliedMap, is_upper: bool, outer: Op) -> Option<Mixed> {
    map.results().iter().map(AffineExpr::linear).find_map(|sum| {
        let (mut total, mut operands) = (Const(sum.constant), vec![]);
        for (leaf, factor) in sum.terms() {
            total = total + Dim(operands.len()) * *factor;
            operands.push(limit(b, map.operand(leaf)?.into(), is_upper == (*factor > 0), outer)?);
        }
        Some(affine::apply(b, total, &operands))
    })
}
