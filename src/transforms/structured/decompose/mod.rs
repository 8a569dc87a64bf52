//! Rewriting the linalg ops that are not structured as ops that are.

mod relayout;
mod softmax;
mod winograd;

pub use relayout::{LoweredPack, LoweredUnpack, lower_pack, lower_unpack};

pub use self::relayout::Expansion;
use super::glue::tidily;
use crate::diagnostic::Result;
use crate::ir::{Ir, Op, Value};

/// The structured ops that took an op's place, and the value of its result.
struct Pieces {
    ops: Vec<Op>,
    result: Value,
}

/// Decomposes each softmax, pack, unpack and Winograd transform that is or lies in `root`, and
/// returns the structured ops that took their place.
pub fn decompose(ir: &mut Ir, root: Op) -> Result<Vec<Op>> {
    tidily(ir, |ir| {
        let mut made = vec![];
        for op in ir.walk(root) {
            let b = &mut ir.before(op);
            let Pieces { ops, result } = if let Some(op) = b.cast(op) {
                softmax::decompose(b, op)?
            } else if let Some(op) = b.cast(op) {
                relayout::decompose_pack(b, op)?
            } else if let Some(op) = b.cast(op) {
                relayout::decompose_unpack(b, op)?
            } else if let Some(transform) = winograd::Transform::of(b, op) {
                transform.decompose(b)?
            } else {
                continue;
            };
            ir.forward(op, &ops);
            ir.replace(op, &[result][..ir.results(op).len()]);
            made.extend(ops);
        }
        Ok(made)
    })
}
