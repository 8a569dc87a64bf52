//! Native code for lowered IR, through LLVM: as files ([`emit`]) or in this process ([`Jit`]).
//!
//! `plan` splits a module into parts that compile by themselves. For each, `part` declares the
//! symbols and `function` emits the bodies, calling on one file in `ops` for each family of ops.

mod abi;
mod address;
mod checks;
mod function;
mod header;
mod host;
mod jit;
mod link;
mod llvm;
mod math;
mod memref;
mod narrow;
mod ops;
mod part;
mod plan;
mod types;

pub use jit::{Frame, Function, Jit, JitOptions};

use self::llvm::Format;
use self::part::Mode;
use self::plan::Plan;
use crate::diagnostic::Result;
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
    let _span = tracing::info_span!("codegen").entered();
    let plan = Plan::for_library(module)?;
    let text =
        |format| Ok(part::compile(&plan, &plan.whole(), target, Mode::Library, format)?.code);
    let objects = || part::compile_all(&plan, target, Mode::Library);
    match artifact {
        Artifact::Llvm => text(Format::Ir),
        Artifact::Assembly => text(Format::Assembly),
        Artifact::Object => link::object(objects()?, target),
        Artifact::SharedLibrary => link::shared_library(&objects()?, target),
        Artifact::Header => Ok(header::write(&plan, target)?.into_bytes()),
    }
}
