//! Granting fast-math flags to ops whose front end wrote none.

use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{Softmax, Structured};
use crate::ir::{AttrKind, Ir, Op};

/// Adds `flags` to each float op that is or lies in `root`.
pub fn allow(ir: &mut Ir, root: Op, flags: FastMath) {
    // Repeating what a contraction has by its name would only cost it its short syntax.
    let is_implied = (FastMath::REASSOC | FastMath::CONTRACT).contains(flags);
    for op in ir.walk(root) {
        let owner = ir.parent(op).and_then(|parent| ir.cast::<Structured>(parent));
        let all = arith::fastmath(ir, op) | flags;
        if ir.is::<Softmax>(op) {
            // It has no body yet. Its decomposition passes these on.
            ir.set_attr(op, "fastmath", FastMath::write(all));
        } else if !(is_implied && owner.is_some_and(|owner| owner.may_reassociate(ir)))
            && ir.operands(op).iter().any(|&operand| ir.ty(operand).element().is_float())
        {
            arith::set_fastmath(ir, op, all);
        }
    }
}
