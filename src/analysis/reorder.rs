//! Whether the iterations of a structured op or a loop may run in another order.

use super::dependence::{self, ElementAccess};
use super::reduction::{self, Reduction};
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{IteratorType, Structured};
use crate::dialects::scalar::Combiner;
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
    let in_memory = independence.cells.iter().flat_map(|cell| &cell.accesses);
    let mut stored = in_memory.filter_map(|&access| ElementAccess(access).stored(ir));
    !target.is_sequential(ir)
        || target.iter_args(ir).iter().enumerate().all(carried)
            && stored.all(|value| is_reorderable_step(ir, value))
}

/// Whether the step of a reduction that gave `value` is exact, or may be reassociated.
fn is_reorderable_step(ir: &Ir, value: Value) -> bool {
    let allows = |op| match (Combiner::of(ir.def(op)), arith::fastmath(ir, op)) {
        (Some(kind), flags) => kind.may_reorder(ir.ty(value), flags),
        (None, flags) => flags.contains(FastMath::REASSOC),
    };
    !ir.ty(value).element().is_float() || ir.defining_op(value).is_some_and(allows)
}
