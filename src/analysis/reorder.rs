//! Whether the iterations of a structured op or a loop may run in another order.

use super::dependence;
use super::reduction::{self, Cell, Reduction};
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scf::Loop;
use crate::ir::{Ir, Op, Value};

/// Whether the iterations of `op` share only reductions that allow another order.
pub fn may_reorder(ir: &Ir, op: Op) -> bool {
    match ir.cast(op) {
        Some(structured) => structured_may_reorder(ir, structured),
        None => ir.cast(op).is_some_and(|target| loop_may_reorder(ir, target)),
    }
}

fn allows_reordering(ir: &Ir, running: Value, reduction: Option<Reduction>) -> bool {
    reduction.is_some_and(|reduction| reduction.is_reorderable(ir, ir.ty(running)))
}

fn structured_may_reorder(ir: &Ir, op: Structured) -> bool {
    let (first_init, maps) = (op.input_count(ir), op.indexing_maps(ir));
    let is_free = |operand: usize| {
        let running = op.argument(ir, operand);
        let reduction = || reduction::in_block(ir, running, op.body(ir), operand - first_init);
        let is_written_once = op.overwrites(ir, operand) && maps[operand].is_permutation();
        is_written_once || allows_reordering(ir, running, reduction())
    };
    op.may_reassociate(ir)
        || op.loops_of(ir, IteratorType::Reduction).is_empty()
        || (first_init..maps.len()).all(is_free)
}

fn loop_may_reorder(ir: &Ir, target: Loop) -> bool {
    let Ok(independence) = dependence::independence(ir, target) else { return false };
    let carried =
        |(position, &value)| allows_reordering(ir, value, reduction::carried(ir, target, position));
    let is_free = |cell: &Cell| {
        let ty = || ir.ty(ir.result(cell.accesses[0]));
        cell.reduction.as_ref().is_none_or(|it| it.is_reorderable(ir, ty()))
    };
    !target.is_sequential(ir)
        || target.iter_args(ir).iter().enumerate().all(carried)
            && independence.cells.iter().all(is_free)
}
