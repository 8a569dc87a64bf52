//! Rewriting the ops that stand for several others as structured ops, loops and real arithmetic.

mod attention;
mod complex;
mod relayout;
mod scan;
mod scatter;
mod softmax;
mod sort;
mod winograd;

pub use relayout::{LoweredPack, LoweredUnpack, lower_pack, lower_unpack};

pub use self::relayout::Expansion;
use super::form::generalize;
use crate::diagnostic::Result;
use crate::dialects::complex::is_arithmetic;
use crate::dialects::linalg::Structured;
use crate::ir::{Builder, Ir, Op, Value, Values};
use crate::transforms::tidy::tidily;

/// The structured ops that took an op's place, and the values of its results.
struct Pieces {
    ops: Vec<Op>,
    results: Values,
}

impl Pieces {
    fn of(ops: Vec<Op>, result: Value) -> Self {
        Self { ops, results: [result][..].into() }
    }
}

/// Decomposes each softmax, pack, unpack, Winograd transform, `tm_tensor` op and piece of complex
/// arithmetic that is or lies in `root`, and returns the structured ops that took their place.
pub fn decompose(ir: &mut Ir, root: Op) -> Result<Vec<Op>> {
    tidily(ir, |ir| {
        let mut made = vec![];
        // A named op's body is fixed by its name.
        for op in ir.find::<Structured>(root) {
            if ir.ops(op.body(ir)).any(|inner| is_arithmetic(ir.def(inner))) {
                generalize(ir, op.0)?;
            }
        }
        let mut pending =
            ir.follow(root).into_iter().flat_map(|root| ir.walk(root)).collect::<Vec<_>>();
        // The regions that get copied must be final, and only complex ops lie in those.
        pending.sort_by_key(|&op| !is_arithmetic(ir.def(op)));
        for op in pending {
            if !ir.is_erased(op)
                && let Some(Pieces { ops, results }) = pieces(&mut ir.before(op), op)?
            {
                ir.forward(op, &ops);
                ir.replace(op, &results[..ir.results(op).len()]);
                made.extend(ops);
            }
        }
        Ok(made)
    })
}

fn pieces(b: &mut Builder, op: Op) -> Result<Option<Pieces>> {
    Ok(Some(if let Some(op) = b.cast(op) {
        softmax::decompose(b, op)?
    } else if let Some(op) = b.cast(op) {
        relayout::decompose_pack(b, op)?
    } else if let Some(op) = b.cast(op) {
        relayout::decompose_unpack(b, op)?
    } else if let Some(transform) = winograd::Transform::of(b, op) {
        transform.decompose(b)?
    } else if let Some(op) = b.cast(op) {
        attention::decompose(b, op)
    } else if let Some(op) = b.cast(op) {
        scan::decompose(b, op)
    } else if let Some(op) = b.cast(op) {
        scatter::decompose(b, op)
    } else if let Some(op) = b.cast(op) {
        sort::sort(b, op)
    } else if let Some(op) = b.cast(op) {
        sort::top_k(b, op)
    } else if is_arithmetic(b.def(op)) {
        complex::decompose(b, op)?
    } else {
        return Ok(None);
    }))
}
