//! Splitting a vector op leaves all its pieces before all those of the next op, so that each piece
//! needs a register of its own. This finishes one piece before the next is begun.

use crate::analysis::effects;
use crate::dialects::vector;
use crate::ir::{Ir, Point, Traits};

/// Moves each lane-wise op whose vector is used once to just before that use.
pub fn sink_to_users(ir: &mut Ir) {
    for op in ir.walk(ir.root()).into_iter().rev() {
        let &[result] = ir.results(op) else { continue };
        let is_lanewise = ir.has(op, Traits::ELEMENTWISE) || ir.is::<vector::Broadcast>(op);
        let first = ir.users(result).next();
        if let Some(user) = first
            && ir.users(result).all(|other| other == user)
            && is_lanewise
            && ir.ty(result).is_vector()
            && ir.block_of(user) == ir.block_of(op)
            && !ir.has(user, Traits::TERMINATOR)
            && effects::is_speculatable(ir, op)
        {
            ir.insert(op, Point::Before(user));
        }
    }
}
