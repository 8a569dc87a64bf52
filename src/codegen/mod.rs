//! Native code for lowered IR, through LLVM.

use crate::diagnostic::{Error, Result};
use crate::ir::Module;
use crate::target::Target;

/// What [`emit`] makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Artifact {
    Llvm,
    Assembly,
    Object,
    SharedLibrary,
    Header,
}

/// The bytes of a file made from lowered `module`.
pub fn emit(_module: &Module, _target: &Target, artifact: Artifact) -> Result<Vec<u8>> {
    Err(Error::new(format!("{artifact:?} output has not landed yet")))
}

/// What a [`Jit`] compiles, and how.
#[derive(Clone, Debug, Default)]
pub struct JitOptions {
    /// The one function to compile, with what it calls. By default, all public ones.
    pub entry: Option<String>,
    /// Whether to test every access against the buffer that it belongs to.
    pub check_bounds: bool,
}

/// Machine code in this process.
pub struct Jit;

impl Jit {
    /// Compiles lowered `module`.
    pub fn new(_module: &Module, _target: &Target, _options: &JitOptions) -> Result<Self> {
        Err(Error::new("the JIT has not landed yet"))
    }
}
