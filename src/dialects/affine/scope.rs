//! Which values may stand for the dims and symbols of an affine loop, condition or access.

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::{Apply, DelinearizeIndex, For, LinearizeIndex, Parallel};
use crate::dialects::interfaces::Size;
use crate::dialects::scalar::Elementwise;
use crate::dialects::{arith, memref, shaped};
use crate::ir::{Definition, Ir, Mixed, Op, Traits, Value};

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
        if let Some(dim) = ir.cast::<shaped::Dim>(op) {
            if is_top_level(ir, dim.source(ir)) {
                return true;
            }
            let size = dim.constant_dim(ir).and_then(|at| given_size(ir, dim.source(ir), at));
            pending.extend(size.and_then(Mixed::as_value));
            return size.is_some();
        }
        pending.extend_from_slice(ir.operands(op));
        is_pure(ir, op)
    })
}

/// Whether `value` is an affine function of symbols and of affine loops' induction variables.
pub fn is_dim(ir: &Ir, value: Value) -> bool {
    all_sources(value, |value, pending| match ir.definition(value) {
        Definition::Result(op, _)
            if ir.is::<Apply>(op)
                || ir.is::<DelinearizeIndex>(op)
                || ir.is::<LinearizeIndex>(op) =>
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
    let owner = ir.op_around(value);
    owner.is_some_and(|op| ir.has(op, Traits::ISOLATED))
}

/// Whether MLIR counts `op` as pure, which it does for some divisions that may trap.
fn is_pure(ir: &Ir, op: Op) -> bool {
    match Elementwise::of(ir, op) {
        Some(_) if [&arith::REMSI, &arith::REMUI, &arith::FLOORDIVSI].contains(&ir.def(op)) => true,
        Some(_) => !Elementwise::may_trap(ir, op),
        None => ir.has(op, Traits::PURE),
    }
}

/// The size of a dim of a memref, if it comes from one of the ops that MLIR asks.
fn given_size(ir: &Ir, mut shaped: Value, dim: usize) -> Option<Mixed> {
    while let Some(cast) = ir.defined_by::<memref::Cast>(shaped) {
        shaped = cast.source(ir);
    }
    let op = ir.defining_op(shaped)?;
    let tells =
        ir.is::<memref::Alloc>(op) || ir.is::<memref::View>(op) || ir.is::<memref::SubView>(op);
    match (tells && dim < ir.ty(shaped).rank()).then(|| Size::of(ir, shaped, dim))? {
        Size::Is(size) => Some(size),
        Size::SameAs(..) => None,
    }
}
