//! Frees each heap buffer in the block that made or received it, right after its last use.

use crate::diagnostic::Result;
use crate::dialects::memref::Dealloc;
use crate::ir::{Block, Ir, Op, Traits, Value};

pub fn free_all(ir: &mut Ir, buffers: Vec<Value>) -> Result<()> {
    for buffer in buffers.into_iter().rev() {
        let definer = ir.defining_op(buffer);
        let Some(home) = ir.home(buffer).filter(|_| definer.is_none_or(|op| !ir.is_erased(op)))
        else {
            continue;
        };
        let point = match last_user(ir, buffer, home).or(definer) {
            Some(last) if ir.has(last, Traits::TERMINATOR) => {
                let message = format!(
                    "the regions of `{}` read a tensor that would then never be freed",
                    ir.name(last)
                );
                return Err(ir
                    .error(last, message)
                    .help("read the elements that they need before it"));
            }
            Some(last) => ir.point_after(last),
            None => ir.start_of(home),
        };
        Dealloc::build(&mut ir.at(point), buffer);
    }
    Ok(())
}

/// The last op of `home` that uses `buffer` or a view of it, or holds one that does.
fn last_user(ir: &Ir, buffer: Value, home: Block) -> Option<Op> {
    let (mut views, mut last) = (vec![buffer], None);
    while let Some(view) = views.pop() {
        for used in ir.uses(view) {
            views.extend(
                (used.index == 0 && ir.has(used.op, Traits::VIEW)).then(|| ir.result(used.op)),
            );
            let user = ir.ancestor_in(home, used.op);
            last = user.filter(|&user| last.is_none_or(|last| ir.is_before(last, user))).or(last);
        }
    }
    last
}
