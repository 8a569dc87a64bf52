//! Rewriting tensor ops that make a fresh tensor as ops that write to a destination.

use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::{linalg, tensor};
use crate::ir::{Builder, Ir, Op, Value, Values};
use crate::transforms::pad_and_concat::{border, padded_empty, place};
use crate::transforms::tabulate::{from_elements, from_region};
use crate::transforms::tidy::tidily;

/// Rewrites a `tensor.pad`, `tensor.generate` or `tensor.from_elements`, and gives the op that
/// writes last. An op that has a destination already is left as it is.
pub fn into_destination_style(ir: &mut Ir, op: Op) -> Result<Op> {
    if !Destination::operands(ir, op).is_empty() {
        return Ok(op);
    }
    tidily(ir, |ir| {
        let b = &mut ir.before(op);
        let written = if let Some(pad) = b.cast::<tensor::Pad>(op) {
            padded(b, pad)?
        } else if b.is::<tensor::Generate>(op) {
            let (sizes, ty) = (Values::from_slice(b.operands(op)), b.ty(b.result(op)));
            let init = tensor::Empty::build(b, &sizes, ty).result(b);
            from_region(b, op, init)
        } else if let Some(listed) = b.cast(op) {
            from_elements(b, listed)
        } else {
            return Err(b.error(op, format!("`{}` has no form with a destination", b.name(op))));
        };
        let new = ir.defining_op(written).unwrap_or(op);
        ir.replace_with(op, new);
        Ok(new)
    })
}

fn padded(b: &mut Builder, pad: tensor::Pad) -> Result<Value> {
    let init = padded_empty(b, pad);
    let padded = match border(b, pad) {
        Some(value) => {
            let fill = linalg::fill(b, value, init);
            b.result(fill)
        }
        // The region runs only on the border, and here it would run everywhere.
        None if b.body_ops(b.body(pad)).into_iter().all(|it| effects::is_speculatable(b, it)) => {
            from_region(b, pad.0, init)
        }
        None => {
            return Err(b.error(pad, "its region must not run for elements that are not padding"));
        }
    };
    Ok(place(b, pad.source(b), padded, &pad.mixed_low(b)))
}
