//! Building a mask into the op that it applied to.

use super::{both, is_full, reductions};
use crate::dialects::scalar::Elementwise;
use crate::dialects::vector::{Load, MaskedLoad, MaskedStore, Store, own_mask_group};
use crate::dialects::{arith, ub};
use crate::ir::{Builder, Ir, Op, Type, Use, Value};

/// Makes maskable `op` do, with no `vector.mask` around it, what it does under `mask`.
pub(super) fn absorb(b: &mut Builder, op: Op, mask: Value) {
    if is_full(b, mask) {
        return;
    }
    if let Some(group) = own_mask_group(b.def(op)) {
        restrict(b, op, group, mask);
    } else if let Some(load) = b.cast::<Load>(op) {
        let (base, indices, ty) = (load.base(b), load.indices(b), b.ty(load.result(b)));
        let undefined = ub::poison(b, ty);
        let masked = MaskedLoad::build(b, base, &indices, mask, undefined);
        b.replace_with(op, masked);
    } else if let Some(store) = b.cast::<Store>(op) {
        let (base, indices, vector) = (store.base(b), store.indices(b), store.value_to_store(b));
        let masked = MaskedStore::build(b, base, &indices, mask, vector);
        b.replace_with(op, masked);
    } else {
        reductions::absorb(b, op, mask);
    }
}

/// Turns off the lanes of `op` that are off in `mask`. `group` is its [`own_mask_group`].
pub fn restrict(b: &mut Builder, op: Op, group: usize, mask: Value) {
    let own = b.operand_group(op, group).first().copied();
    let combined = own.map_or(mask, |own| both(b, mask, own));
    b.set_operand_group(op, group, &[combined]);
}

/// Keeps elementwise `op` from trapping where `mask`, a vector of its shape or an `i1`, is off.
pub fn guard_operand(ir: &mut Ir, op: Op, mask: Value) {
    let Some(position) = Elementwise::operand_to_guard(ir, op) else { return };
    let operand = ir.operands(op)[position];
    let ty = ir.ty(operand);
    let b = &mut ir.before(op);
    let one = arith::int(b, 1, ty);
    let safe = b.value(arith::Select::DEF, &[mask, operand, one]);
    // In `i1` that is -1, by which the least number cannot be divided.
    if ty.element() == Type::I1 && position == 1 {
        let (dividend, zero) = (b.operands(op)[0], arith::zero(b, ty));
        let kept = b.value(arith::Select::DEF, &[mask, dividend, zero]);
        b.set_operand(Use { op, index: 0 }, kept);
    }
    ir.set_operand(Use { op, index: position as u32 }, safe);
}
