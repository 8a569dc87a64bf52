//! IR-to-IR steps from any program down to what `codegen` takes.

pub mod affine;
pub mod parallel;
mod streaming;
mod vector;

use crate::diagnostic::Result;
use crate::ir::Module;
use crate::target::Target;

pub fn lower(module: &mut Module, target: &Target) -> Result<()> {
    let functions = module.functions();
    module
        .for_units(&functions, |_, ir| {
            streaming::stream_large_outputs(ir, target);
            vector::split_vectors(ir, target)
        })
        .into_iter()
        .collect()
}
