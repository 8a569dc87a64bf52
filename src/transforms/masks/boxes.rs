//! What value bounds prove about masks, and how masks combine.

use crate::analysis::bounds::{self, lane_count};
use crate::dialects::arith;
use crate::dialects::vector::{Extent, WHOLE, extents, mask_bounds};
use crate::ir::{Builder, Ir, Mixed, Value};

/// Whether `bound` leaves every lane of its dim on.
pub fn covers(ir: &Ir, bound: Mixed, extent: Extent) -> bool {
    bound == WHOLE || bounds::at_most(ir, &lane_count(extent), bound)
}

pub fn is_full(ir: &Ir, mask: Value) -> bool {
    let dims = extents(ir.ty(mask)).into_iter().chain([Extent::UNIT]);
    mask_bounds(ir, mask)
        .is_some_and(|all| all.into_iter().zip(dims).all(|(bound, dim)| covers(ir, bound, dim)))
}

pub fn is_empty(ir: &Ir, mask: Value) -> bool {
    let none_on = |bound| bound != WHOLE && bounds::at_most(ir, bound, 0);
    mask_bounds(ir, mask).is_some_and(|all| all.into_iter().any(none_on))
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
