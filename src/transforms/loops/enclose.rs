//! Gives a statement a loop of its own, so that it can fuse with a neighbour.

use super::domain::Limits;
use crate::diagnostic::Result;
use crate::dialects::func::Func;
use crate::dialects::vector::Mask;
use crate::ir::{Ir, Op, Traits, Values};

/// Puts an op into a loop of its own, whose one trip is `index`.
pub fn enclose(ir: &mut Ir, op: Op, index: i64) -> Result<Op> {
    let is_statement = ir.results(op).is_empty()
        && !ir.has(op, Traits::TERMINATOR)
        && !ir.has(op, Traits::ISOLATED)
        && ir.enclosing::<Func>(op).is_some()
        && !ir.parent(op).is_some_and(|it| ir.has(it, Traits::TERMINATOR) || ir.is::<Mask>(it));
    if !is_statement || index == i64::MAX {
        return Err(ir.error(op, "needs an op in a function, with no results"));
    }
    let (limits, b) =
        (Limits { lower: vec![index.into()], upper: vec![(index + 1).into()] }, &mut ir.before(op));
    let new = limits.build(b, 1.into()).create_loop(b, true, &[], |b, _, _| {
        b.ir.insert(op, b.point);
        Values::new()
    });
    Ok(new.0)
}
