//! Splitting a vector op leaves all its pieces before all those of the next op, so that each piece
//! needs a register of its own. Where registers are short, this finishes one piece before the next.

use crate::analysis::effects;
use crate::dialects::{scf, vector};
use crate::ir::{Ir, Op, Point, Traits};
use crate::target::Target;

/// Reorders the bodies of the loops whose carried values take half the registers or more.
pub fn relieve_pressure(ir: &mut Ir, target: &Target) {
    for at in ir.find::<scf::For>(ir.root()) {
        if 2 * ir.results(at).len() >= target.registers as usize {
            for op in ir.body_ops(at.body(ir)).into_iter().rev() {
                if let Some(user) = only_user(ir, op) {
                    ir.insert(op, Point::Before(user));
                }
            }
        }
    }
}

/// The one op of the same block that uses the vector of lane-wise `op`.
fn only_user(ir: &Ir, op: Op) -> Option<Op> {
    let &[result] = ir.results(op) else { return None };
    let user = ir.users(result).next()?;
    let can_move = (ir.has(op, Traits::ELEMENTWISE) || ir.is::<vector::Broadcast>(op))
        && ir.ty(result).is_vector()
        && effects::is_speculatable(ir, op);
    let is_beside = ir.block_of(user) == ir.block_of(op) && !ir.has(user, Traits::TERMINATOR);
    (can_move && is_beside && ir.users(result).all(|other| other == user)).then_some(user)
}
