//! What value bounds prove about masks, and how masks combine.

use crate::analysis::bounds::{self, lane_count};
use crate::dialects::arith;
use crate::dialects::vector::{Extent, WHOLE, each_extent, mask_bounds};
use crate::ir::{Builder, Ir, Mixed, Value};

/// Whether `bound` leaves every lane of its dim on.
pub fn covers(ir: &Ir, bound: Mixed, extent: Extent) -> bool {
    match extent {
        _ if bound == WHOLE => true,
        Extent { size, scalable: false } => bounds::at_most(ir, size, bound),
        _ => bounds::at_most(ir, &lane_count(extent), bound),
    }
}

pub fn is_full(ir: &Ir, mask: Value) -> bool {
    let dims = each_extent(ir.ty(mask)).chain([Extent::UNIT]);
    mask_bounds(ir, mask)
        .is_some_and(|all| all.into_iter().zip(dims).all(|(bound, dim)| covers(ir, bound, dim)))
}

/// Whether `bound` turns every lane off.
pub fn leaves_none(ir: &Ir, bound: Mixed) -> bool {
    bounds::at_most(ir, bound, 0)
}

pub fn is_empty(ir: &Ir, mask: Value) -> bool {
    mask_bounds(ir, mask).is_some_and(|all| all.iter().any(|&bound| leaves_none(ir, bound)))
}

/// Whether two masks have the same lanes on.
pub fn same_mask(ir: &Ir, first: Value, second: Value) -> bool {
    let same_bounds = || {
        let mut pairs = mask_bounds(ir, first)?.into_iter().zip(mask_bounds(ir, second)?);
        Some(pairs.all(|(a, b)| a == b || (a != WHOLE && b != WHOLE && bounds::equal(ir, a, b))))
    };
    first == second || (ir.ty(first) == ir.ty(second) && same_bounds() == Some(true))
}

/// The lanes that are on in `outer` and in `inner`. Where `outer` is off, `inner` may be poison.
pub fn both(b: &mut Builder, outer: Value, inner: Value) -> Value {
    if is_full(b, inner) || same_mask(b, outer, inner) {
        return outer;
    }
    if is_full(b, outer) {
        return inner;
    }
    if mask_bounds(b, inner).is_some() || b.defining_op(inner).is_none() {
        return b.value(&arith::ANDI, &[outer, inner]);
    }
    // `andi` would pass poison on.
    let ty = b.ty(outer);
    let off = arith::zero(b, ty);
    b.value(arith::Select::DEF, &[outer, inner, off])
}
