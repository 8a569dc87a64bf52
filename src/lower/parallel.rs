//! Leaves `scf.parallel` exactly where a loop is to run on threads, and `scf.for` everywhere else.

use crate::diagnostic::Result;
use crate::dialects::scf::{self, Loop};
use crate::ir::{Ir, Op};
use crate::transforms::loops::{make_sequential, to_scf_parallel};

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
