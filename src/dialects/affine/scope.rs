//! Which values may stand for the dims and symbols of an affine loop, condition or access.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Apply, DelinearizeIndex, For, LinearizeIndex, Parallel};
use crate::dialects::interfaces::{Size, Sizes};
use crate::dialects::scalar::Elementwise;
use crate::dialects::{memref, shaped};
use crate::ir::{DYNAMIC, Definition, Ir, Mixed, Op, Traits, Value};

/// Whether `value` is fixed for the whole run of the function.
pub fn is_symbol(ir: &Ir, value: Value) -> bool {
    all_sources(value, |value, pending| {
        if !ir.ty(value).is_index() {
            return false;
        }
        if is_top_level(ir, value) {
            return true;
        }
        let Some(op) = ir.defining_op(value) else { return false };
        if let Some((shaped, dim)) = measured(ir, op) {
            return is_top_level(ir, shaped) || is_given_size(ir, shaped, dim, pending);
        }
        pending.extend_from_slice(ir.operands(op));
        Elementwise::of(ir, op).map_or(ir.has(op, Traits::PURE), |_| !Elementwise::may_trap(ir, op))
    })
}

/// Whether `value` is an affine function of symbols and of affine loops' induction variables.
pub fn is_dim(ir: &Ir, value: Value) -> bool {
    all_sources(value, |value, pending| match ir.definition(value) {
        Definition::Result(op, _)
            if ir.is::<Apply>(op) || ir.is::<DelinearizeIndex>(op) || ir.is::<LinearizeIndex>(op) =>
        {
            if !is_top_level(ir, value) {
                pending.extend_from_slice(ir.operands(op));
            }
            true
        }
        Definition::Argument(block, position)
            if ir.block_owner(block).is_some_and(|owner| {
                (ir.is::<For>(owner) && position == 0) || ir.is::<Parallel>(owner)
            }) =>
        {
            true
        }
        _ => is_symbol(ir, value),
    })
}

/// `affine.apply` takes any index as a symbol but for these.
pub(super) fn is_only_dim(ir: &Ir, value: Value) -> bool {
    !is_symbol(ir, value) && is_dim(ir, value)
}

type Pending = SmallVec<[Value; 8]>;

/// Whether `test` holds for `start` and for all the values that it adds to the list.
fn all_sources(start: Value, mut test: impl FnMut(Value, &mut Pending) -> bool) -> bool {
    let (mut pending, mut seen): (Pending, _) = (smallvec![], FxHashSet::default());
    let mut holds = test(start, &mut pending);
    while holds && let Some(value) = pending.pop() {
        holds = !seen.insert(value) || test(value, &mut pending);
    }
    holds
}

fn is_top_level(ir: &Ir, value: Value) -> bool {
    let owner = ir.home(value).and_then(|block| ir.block_owner(block));
    owner.is_some_and(|op| ir.has(op, Traits::ISOLATED))
}

/// What a `memref.dim` or `tensor.dim` measures.
fn measured(ir: &Ir, op: Op) -> Option<(Value, Option<i64>)> {
    let &[shaped, dim] = ir.operands(op) else { return None };
    ir.is::<shaped::Dim>(op).then(|| (shaped, ir.constant_int(dim)))
}

/// Whether the op that makes memref `shaped` says what its size is. Adds a dynamic one to `pending`.
fn is_given_size(ir: &Ir, mut shaped: Value, dim: Option<i64>, pending: &mut Pending) -> bool {
    let Some(dim) = dim.and_then(|dim| usize::try_from(dim).ok()) else { return false };
    loop {
        let ty = ir.ty(shaped);
        let Some(op) = ir.defining_op(shaped).filter(|_| ty.is_memref() && dim < ty.rank()) else {
            return false;
        };
        let is_cast = ir.is::<memref::Cast>(op);
        if !is_cast && ty.shape()[dim] != DYNAMIC {
            return ir.has(op, Traits::ALLOCATES) || ir.has(op, Traits::VIEW);
        }
        match ir.def(op).interface::<Sizes>() {
            _ if is_cast => shaped = ir.operands(op)[0],
            Some(sizes) if ir.regions(op).is_empty() => {
                let Some(Size::Is(size)) = sizes.0(ir, op, shaped, dim) else { return false };
                pending.extend(Mixed::as_value(size));
                return true;
            }
            _ => return false,
        }
    }
}
