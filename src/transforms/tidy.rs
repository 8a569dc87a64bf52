//! Keeping a transform from leaving dead sizes, slices and casts behind.

use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::{shaped, tensor};
use crate::ir::{Edit, Ir, Op, Traits, Value};

/// Runs `change` as a transaction, and then erases the sizes, slices and casts that it left unused.
pub fn tidily<T>(ir: &mut Ir, change: impl FnOnce(&mut Ir) -> Result<T>) -> Result<T> {
    let mark = ir.begin();
    let outcome = change(ir);
    if outcome.is_err() {
        ir.rollback(mark);
        return outcome;
    }
    let mut pending = vec![];
    for edit in ir.edits_since(mark) {
        match *edit {
            Edit::Created(op) => pending.push(op),
            Edit::Operand(_, old) => pending.extend(ir.defining_op(old)),
            Edit::Erased(op) => pending.extend(definers(ir, op)),
            _ => {}
        }
    }
    while let Some(op) = pending.pop() {
        if !ir.is_erased(op) && is_leftover(ir, op) && ir.is_unused(op) {
            pending.extend(definers(ir, op));
            ir.erase(op);
        }
    }
    ir.commit(mark);
    outcome
}

fn definers(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    ir.operands(op).iter().filter_map(|&operand| ir.defining_op(operand))
}

fn is_leftover(ir: &Ir, op: Op) -> bool {
    let gives_index = matches!(*ir.results(op), [only] if ir.ty(only).is_index());
    let is_trivial = ir.has(op, Traits::CONSTANT)
        || ir.has(op, Traits::VIEW)
        || ir.is::<tensor::Empty>(op)
        || ir.is::<tensor::Cast>(op);
    (gives_index || is_trivial) && ir.regions(op).is_empty() && effects::is_removable(ir, op)
}

/// Makes each `dim` of a result of `op` ask the destination, so that it does not keep `op` alive.
pub fn bypass_dims(ir: &mut Ir, op: Op, destinations: &[Value]) {
    for (position, &destination) in destinations.iter().enumerate().take(ir.results(op).len()) {
        ask_instead(ir, ir.results(op)[position], destination);
    }
}

/// Makes each `dim` of `value` ask `like`, which has the same sizes.
pub fn ask_instead(ir: &mut Ir, value: Value, like: Value) {
    ir.replace_uses_if(value, like, |ir, used| ir.is::<shaped::Dim>(used.op));
}
