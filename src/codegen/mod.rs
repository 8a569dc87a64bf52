//! Native code for lowered IR, through LLVM: as files ([`emit`]) or in this process ([`Jit`]).
//!
//! `plan` splits a module into parts that compile by themselves. For each, `part` declares the
//! symbols and `function` emits the bodies, calling on one file in `ops` for each family of ops.

mod abi;
mod address;
mod arena;
mod checks;
mod function;
mod header;
mod host;
mod jit;
mod kernels;
mod link;
mod llvm;
mod math;
mod memref;
mod ops;
mod part;
mod plan;
mod scalar_nest;
mod small_floats;
mod threads;
mod types;
mod weights;
mod written;

pub use jit::{Frame, Function, Jit, JitOptions};

use std::io::{Cursor, Read};

use self::llvm::Format;
use self::part::Mode;
use self::plan::Plan;
use crate::diagnostic::{Error, Result};
use crate::ir::Module;
use crate::target::Target;

/// What [`emit`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Artifact {
    /// Optimized LLVM IR, as text.
    Llvm,
    Assembly,
    Object,
    SharedLibrary,
    /// Declarations of the C interface, for C and C++.
    Header,
}

/// The bytes of a file made from lowered `module`. It exports `_mlir_ciface_<name>` for each
/// public function.
pub fn emit(module: &Module, target: &Target, artifact: Artifact) -> Result<Vec<u8>> {
    let mut bytes = vec![];
    let outcome = emit_stream(module, target, artifact)?.read_to_end(&mut bytes);
    outcome
        .map(|_| bytes)
        .map_err(|error| Error::new(format!("cannot read the linked file: {error}")))
}

/// As [`emit`], but a file with weights in it is not held in memory.
pub fn emit_stream(module: &Module, target: &Target, artifact: Artifact) -> Result<Box<dyn Read>> {
    let _span = tracing::info_span!("codegen").entered();
    let plan = Plan::for_library(module)?;
    let text = |format| part::compile(&plan, (0, &plan.whole()), target, Mode::Library, format);
    let bytes = match artifact {
        Artifact::Llvm => text(Format::Ir)?.code,
        Artifact::Assembly => text(Format::Assembly)?.code,
        Artifact::Header => header::write(&plan, target)?.into_bytes(),
        Artifact::Object | Artifact::SharedLibrary => {
            let plan = plan.with_weights_apart();
            let parts = part::compile_all(&plan, target, Mode::Library)?;
            return match artifact {
                Artifact::Object => link::object(&plan, &parts, target),
                _ => link::shared_library(&plan, &parts, target),
            };
        }
    };
    Ok(Box::new(Cursor::new(bytes)))
}
