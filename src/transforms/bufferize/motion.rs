//! Where new ops may go, and moving up the few ops that a value rests on.

use crate::dialects::shaped::Dim;
use crate::dialects::{scf, vector};
use crate::ir::{Builder, Ir, Op, Traits, Value};

/// How many ops may move for one request.
const MOST_MOVED: usize = 32;

/// Whether `op` only computes an index, and cannot fail.
pub fn is_index_arithmetic(ir: &Ir, op: Op) -> bool {
    match ir.cast::<Dim>(op) {
        Some(dim) => dim.constant_dim(ir).is_some(),
        None => {
            ir.has(op, Traits::PURE)
                && ir.regions(op).is_empty()
                && ir.results(op).iter().all(|&result| ir.ty(result).is_scalar())
        }
    }
}

/// The ops to move before `user`, in order, so that it can use `values`.
pub fn moves_for(
    ir: &Ir,
    values: impl IntoIterator<Item = Value>,
    user: Op,
    may_move: impl Fn(&Ir, Op) -> bool,
) -> Option<Vec<Op>> {
    let (mut moves, mut fuel) = (vec![], MOST_MOVED);
    let mut pending: Vec<_> = values.into_iter().map(|value| (value, false)).collect();
    while let Some((value, operands_done)) = pending.pop() {
        if ir.is_available(value, user) {
            continue;
        }
        let op = ir.defining_op(value).filter(|&op| op != user && may_move(ir, op))?;
        if moves.contains(&op) {
            continue;
        }
        if operands_done {
            moves.push(op);
        } else {
            fuel = fuel.checked_sub(1)?;
            pending.push((value, true));
            pending.extend(ir.operands(op).iter().map(|&operand| (operand, false)));
        }
    }
    Some(moves)
}

/// The op before which to build what `op` needs: masks and parallel terminators hold nothing else.
pub fn anchor(ir: &Ir, op: Op) -> Op {
    let is_closed =
        |&parent: &Op| ir.is::<vector::Mask>(parent) || ir.is::<scf::InParallel>(parent);
    ir.parent(op).filter(is_closed).unwrap_or(op)
}

pub fn before(ir: &mut Ir, op: Op) -> Builder<'_> {
    ir.before(anchor(ir, op))
}
