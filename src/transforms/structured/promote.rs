//! Giving an op a dense copy of an operand to work on.

use super::arguments::{as_structured, completed_order, inverse_order};
use super::form::{Form, copy_with};
use super::order;
use super::precompute::{Staging, precompute};
use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::shaped::typed_dims;
use crate::ir::{AffineMap, Ir, Op};
use crate::transforms::temporaries::{outcome, permuted_copy, release, temporary};
use crate::transforms::tidy::tidily;

pub struct Promoted {
    pub op: Op,
    /// The ops that copy in and out.
    pub copies: Vec<Op>,
    /// The loops over panels, outermost first.
    pub loops: Vec<Op>,
}

/// Copies the operand at position `operand` to a temporary, whose dim `i` is its dim `order[i]`.
/// An init is copied back afterwards.
pub fn promote(
    ir: &mut Ir,
    op: Op,
    operand: usize,
    order: &[usize],
    staging: Staging,
) -> Result<Promoted> {
    let op = as_structured(ir, op)?;
    let value = ir
        .operands(op)
        .get(operand)
        .copied()
        .filter(|&it| ir.ty(it).is_ranked() && !ir.ty(it).is_vector());
    let value = value.ok_or_else(|| {
        ir.error(op, format!("`{}` has no tensor or memref as operand {operand}", ir.name(op)))
    })?;
    let order = completed_order(ir, op.0, order, ir.ty(value).rank())?;
    let is_tensor_input = operand < op.input_count(ir) && ir.ty(value).is_tensor();
    if !is_tensor_input && (staging.above.is_some() || staging.zero_margin) {
        return Err(
            ir.error(op, "only an input on tensors can be copied ahead of a loop or padded")
        );
    }
    if ir.ty(value).is_memref() {
        order::make_points_independent(ir, op)?;
    }
    tidily(ir, |ir| {
        let (value, b) = (ir.operands(op)[operand], &mut ir.before(op));
        let sizes = typed_dims(b, value);
        let storage = temporary(b, value, &order.iter().map(|&dim| sizes[dim]).collect::<Vec<_>>());
        // Other threads may be writing to a memref that gives the op only its sizes.
        let is_unread = operand < op.input_count(b) && !is_tensor_input && !op.reads(b, operand);
        let mut copies = Vec::from_iter(
            (!op.overwrites(b, operand) && !is_unread)
                .then(|| permuted_copy(b, value, storage, &order)),
        );
        let local = copies.first().map_or(storage, |&copy| outcome(b, copy));

        let new = if order.is_sorted() {
            let mut spec = b.spec(op);
            spec.operands[operand] = local;
            Structured(copy_with(b, op.0, spec))
        } else {
            let mut form = Form::of(b, op);
            if let Some((value, map)) = form.operands_mut().nth(operand) {
                (*value, *map) =
                    (local, AffineMap::of_dims(order.len(), order.iter().copied()).after(map));
            }
            form.build_like(b, op, &AffineMap::identity(form.iterators.len()))
        };
        let mut results = b.results(new).to_vec();
        if let Some(init) = operand.checked_sub(op.input_count(b)) {
            let written = Destination::result_for(b, new.operand_use(operand)).unwrap_or(storage);
            let copy = permuted_copy(b, written, value, &inverse_order(&order));
            if let Some(result) = results.get_mut(init) {
                *result = b.result(copy);
            }
            copies.push(copy);
        }
        release(b, storage);
        ir.forward(op, &[new.0]);
        ir.replace(op, &results);
        if !is_tensor_input {
            return Ok(Promoted { op: new.0, copies, loops: vec![] });
        }
        let staged = precompute(ir, copies[0], staging)?;
        Ok(Promoted { op: new.0, copies: vec![staged.op], loops: staged.loops })
    })
}
