//! Where bufferization may put new ops, and what it may move there.

use crate::dialects::shaped::Dim;
use crate::dialects::{scf, vector};
use crate::ir::{Builder, Ir, Op, Traits, Value};
use crate::transforms::motion::moves_for;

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

/// As [`moves_for`], for a few ops only: each temporary asks, so the search has to be short.
pub fn few_moves_for(
    ir: &Ir,
    values: &[Value],
    user: Op,
    may_move: impl Fn(&Ir, Op) -> bool,
) -> Option<Vec<Op>> {
    let mut fuel = 0..MOST_MOVED;
    moves_for(ir, values, user, |op| fuel.next().is_some() && may_move(ir, op))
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
