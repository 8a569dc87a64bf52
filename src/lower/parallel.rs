//! Leaves `scf.parallel` exactly where a loop is to run on threads, and `scf.for` everywhere else.

use crate::diagnostic::Result;
use crate::dialects::scf::{self, Loop};
use crate::ir::{Ir, Op};
use crate::transforms::loops::{make_sequential, to_scf_parallel};
use crate::transforms::motion::make_available;

/// Runs after bufferization and [`lower_loops`](super::affine::lower_loops). Of nested loops that
/// are marked for threads, the outermost gets them.
pub fn lower_parallel(ir: &mut Ir, root: Op) -> Result<()> {
    for target in ir.find::<Loop>(root) {
        if target.is_sequential(ir) {
            continue;
        }
        let is_forall = ir.is::<scf::Forall>(target.0);

        let is_outermost = ir.enclosing::<scf::Parallel>(target).is_none();
        let is_plain = !is_forall || target.rank(ir) > 0 && ir.results(target).is_empty();
        if !(target.runs_on_threads(ir) && is_outermost && is_plain) {
            make_sequential(ir, target)?;
        } else if is_forall {
            to_scf_parallel(ir, target);
        }
    }
    Ok(())
}

/// Partial results are combined after the threads have ended, when nothing from the loop's body is
/// left. What a combiner takes from there moves ahead of the loop, or else the loop gets no threads.
pub fn free_combiners(ir: &mut Ir, root: Op) -> Result<()> {
    for target in ir.find::<scf::Parallel>(root) {
        let captured = ir.captures(target.reduce(ir));
        if !make_available(ir, &captured, target.0) {
            make_sequential(ir, Loop(target.0))?;
        }
    }
    Ok(())
}
