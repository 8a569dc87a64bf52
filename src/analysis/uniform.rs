//! Vectors whose lanes are all the same.

use crate::dialects::vector;
use crate::ir::{Ir, Op, Traits, Value};

/// How many ops back a broadcast is looked for.
const DEPTH: u32 = 4;

/// Whether all lanes of `value` are the same.
pub fn is_uniform(ir: &Ir, value: Value) -> bool {
    is_uniform_within(ir, value, DEPTH)
}

fn is_uniform_within(ir: &Ir, value: Value, depth: u32) -> bool {
    let from_uniform = |op: Op| {
        let keeps = ir.has(op, Traits::ELEMENTWISE)
            || ir.is::<vector::Broadcast>(op)
            || ir.is::<vector::ShapeCast>(op);
        keeps && ir.operands(op).iter().all(|&operand| is_uniform_within(ir, operand, depth - 1))
    };
    ir.ty(value).shape().iter().all(|&size| size == 1) && !ir.ty(value).is_scalable()
        || ir
            .constant(value)
            .is_some_and(|constant| constant.as_dense().is_some_and(|dense| dense.is_splat()))
        || depth > 0 && ir.defining_op(value).is_some_and(from_uniform)
}
