//! Changing a parallel loop on buffers for another kind of loop.

use super::parallelize::declare_parallel;
use super::{make_sequential, to_scf_parallel};
use crate::diagnostic::Result;
use crate::dialects::scf::{self, Loop};
use crate::ir::{Ir, Op, Values};
use crate::transforms::motion::make_available;

/// `op` as a parallel `scf` loop with no results.
fn plain_parallel(ir: &Ir, op: Op) -> Result<Loop> {
    let is_parallel = ir.is::<scf::Forall>(op) || ir.is::<scf::Parallel>(op);
    ir.cast(op).filter(|_| is_parallel && ir.results(op).is_empty()).ok_or_else(|| {
        ir.error(op, "this is no `scf.forall` or `scf.parallel` without results")
            .help("bufferize first")
    })
}

/// Replaces a parallel loop by an `scf.parallel`, or a `for` loop by the parallel loop of its dialect.
pub fn to_parallel(ir: &mut Ir, op: Op) -> Result<Op> {
    if ir.cast::<Loop>(op).is_some_and(|it| it.is_sequential(ir)) {
        return declare_parallel(ir, op);
    }
    Ok(to_scf_parallel(ir, plain_parallel(ir, op)?))
}

/// Replaces a parallel loop by a nest of `scf.for`, and returns those, outermost first.
pub fn to_sequential(ir: &mut Ir, op: Op) -> Result<Vec<Op>> {
    let old = plain_parallel(ir, op)?;
    let (rank, outermost) = (old.rank(ir), make_sequential(ir, old)?);
    let inner = |outer: &Loop| ir.cast(ir.previous(ir.terminator(outer.body(ir)))?);
    let loops: Vec<Op> = std::iter::successors(outermost, inner).take(rank).map(Op::from).collect();
    // With all bounds ahead of it, the nest is perfect.
    for &level in &loops {
        make_available(ir, &Values::from_slice(ir.operands(level)), loops[0]);
    }
    Ok(loops)
}
