//! IR-to-IR steps from any program down to what `codegen` takes: memrefs, `scf` and `cf`, scalar
//! arithmetic, and 1-D vectors. They do whatever a script has left undone.

pub mod affine;
mod borders;
mod edges;
mod kernels;
mod outputs;
mod overlapping_loads;
pub mod parallel;
mod prefetch;
mod pressure;
mod unscheduled;
mod vector;

use crate::diagnostic::{Error, Result};
use crate::dialects::linalg::Structured;
use crate::dialects::verify;
use crate::ir::{Ir, Module, UnitId};
use crate::rewrite::{cse, erase_dead};
use crate::target::Target;
use crate::transforms::bufferize::bufferize;
use crate::transforms::canonicalize::canonicalize;
use crate::transforms::hoist::hoist;
use crate::transforms::structured;

/// Lowers every function of `module` for `target`. No op keeps its id, so no transaction may be open.
pub fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let _span = tracing::info_span!("lower").entered();
    if !target.is_scalable() {
        let outer = module.unit_mut(UnitId::OUTER);
        vector::fix_vscale(outer, outer.root(), target.vscale);
    }
    each_function(module, |ir| on_tensors(ir, target))?;
    tracing::info_span!("bufferize").in_scope(|| bufferize(module))?;
    let has_several = module.functions().len() > 1;
    each_function(module, |ir| {
        on_buffers(ir, target)?;
        if has_several {
            *ir = ir.compacted();
        }
        Ok(())
    })?;
    tracing::info_span!("outline").in_scope(|| kernels::outline_kernels(module));
    Ok(())
}

fn each_function(module: &mut Module, step: impl Fn(&mut Ir) -> Result<()> + Sync) -> Result<()> {
    let functions = module.functions();
    // A fault in a step must be an error here, and not bad input for LLVM.
    module
        .for_units(&functions, |_, ir| {
            step(ir).and_then(|()| verify::all(ir).map_err(Error::internal))
        })
        .into_iter()
        .collect()
}

/// Tensors cannot overlap, so this is where accumulators move into registers.
fn on_tensors(ir: &mut Ir, target: &Target) -> Result<()> {
    let root = ir.root();
    if !target.is_scalable() {
        vector::fix_vscale(ir, root, target.vscale);
    }
    structured::decompose(ir, root)?;
    unscheduled::vectorize_rows(ir, target);
    tidy(ir)
}

fn on_buffers(ir: &mut Ir, target: &Target) -> Result<()> {
    let root = ir.root();
    unscheduled::vectorize_rows(ir, target);
    for op in ir.find::<Structured>(root) {
        structured::to_loops(ir, op.0)?;
    }
    affine::lower_loops(ir, root)?;
    parallel::lower_parallel(ir, root)?;
    tidy(ir)?;
    if outputs::stream_rows(ir, target) | edges::split_edges(ir, root) {
        canonicalize(ir, root)?;
    }
    outputs::stream_blocks(ir, target);
    prefetch::prefetch_inputs(ir);
    overlapping_loads::share_overlapping_loads(ir);
    split_vectors(ir, target)?;
    // Splitting builds the same addresses many times, and each would become several ops.
    cse(ir, root);
    affine::lower_indices(ir, root);
    cse(ir, root);
    parallel::free_combiners(ir, root)?;
    pressure::relieve_pressure(ir, target);
    Ok(())
}

fn tidy(ir: &mut Ir) -> Result<()> {
    let _span = tracing::info_span!("tidy").entered();
    hoist(ir, ir.root()).map(drop)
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
