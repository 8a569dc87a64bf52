//! Legalization: from any program down to what `codegen` takes, which is memrefs, `scf` and `cf`,
//! scalar arithmetic, and 1-D vectors of register width. The choices that a script could make
//! are in `scripts/finish.rhai`. What always pays runs here: [`reversals`] cancels those of loops
//! that run backwards, [`chains`] shortens ordered sums, [`pressure`] orders the ops on registers, and
//! [`kernels`] outlines nests to compile them in parallel.

pub mod affine;
mod chains;
mod kernels;
pub mod parallel;
mod pressure;
mod remarks;
mod reversals;
mod vector;

use crate::diagnostic::{Error, Result};
use crate::dialects::linalg::Structured;
use crate::dialects::verify;
use crate::ir::{Ir, Module, UnitId};
use crate::rewrite::{cse, erase_dead};
use crate::target::Target;
use crate::transforms::bufferize::bufferize;
use crate::transforms::masks::lower_mask;
use crate::transforms::structured;

/// Lowers every function of `module` for `target`. No op keeps its id, so no transaction may be open.
pub fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let _span = tracing::info_span!("legalize").entered();
    fix_vscale(module, target);
    each_function(module, |ir| structured::decompose(ir, ir.root()).map(drop))?;
    bufferize(module)?;
    let has_several = module.functions().len() > 1;
    each_function(module, |ir| {
        compact(ir);
        on_buffers(ir, target)?;
        // A fault in a step must be an error here, and not bad input for LLVM.
        verify::all(ir).map_err(Error::internal)?;
        if has_several {
            *ir = ir.compacted();
        }
        Ok(())
    })?;
    tracing::info_span!("outline").in_scope(|| kernels::outline_kernels(module));
    module.for_units(&module.functions(), |_, ir| compact(ir));
    Ok(())
}

/// What a model's erased ops held then serves the next step, or LLVM.
fn compact(function: &mut Ir) {
    if function.is_sparse() {
        *function = function.compacted();
    }
}

fn each_function(module: &mut Module, step: impl Fn(&mut Ir) -> Result<()> + Sync) -> Result<()> {
    let functions = module.functions();
    module.for_units(&functions, |_, ir| step(ir)).into_iter().collect()
}

/// Gives scalable vectors their fixed sizes, unless `target` has them.
pub fn fix_vscale(module: &mut Module, target: &Target) {
    if !target.is_scalable() {
        // Apart, so that a module of one function starts no threads.
        for units in [vec![UnitId::OUTER], module.functions()] {
            module.for_units(&units, |_, ir| vector::fix_vscale(ir, ir.root(), target.vscale));
        }
    }
}

/// Leaves no structured op, and no loop but `scf.for`, `scf.while` and a threaded `scf.parallel`.
pub fn lower_loops(function: &mut Ir) -> Result<()> {
    let root = function.root();
    for op in function.find::<Structured>(root) {
        structured::to_loops(function, op.0)?;
    }
    affine::lower_loops(function, root)?;
    parallel::lower_parallel(function, root)
}

fn on_buffers(ir: &mut Ir, target: &Target) -> Result<()> {
    let root = ir.root();
    lower_loops(ir)?;
    lower_mask(ir, root)?;
    if ir.is_listening() {
        remarks::remark_on_slow_code(ir, target);
    }
    reversals::cancel_reversals(ir);
    chains::keep_products_apart(ir);
    split_vectors(ir, target)?;
    // Splitting builds the same addresses many times, and each would become several ops.
    cse(ir, root);
    affine::lower_indices(ir, root);
    cse(ir, root);
    parallel::free_combiners(ir, root)?;
    pressure::relieve_pressure(ir, target);
    Ok(())
}

fn split_vectors(ir: &mut Ir, target: &Target) -> Result<()> {
    let _span = tracing::info_span!("split_vectors").entered();
    if !target.is_scalable() {
        vector::split_vectors(ir, target)?;
    } else if let Err(refusal) = ir.transaction(|ir| vector::split_vectors(ir, target)) {
        vector::version_by_vscale(ir).ok_or(refusal)?;
        vector::split_vectors(ir, target)?;
    }
    erase_dead(ir, ir.root());
    Ok(())
}
