//! The embedding API. Errors are values: nothing here prints, exits or panics on bad input.

mod module;
mod script;

pub use module::{Emit, Module};
pub use script::{Script, Session};

pub use crate::diagnostic::{Error, Result, Source, Span};
pub use crate::ir::{AffineMap, Attr, Type};
pub use crate::script::engine::{FileAccess, Knob, Limits};
pub use crate::script::verbs::Arg;
pub use crate::script::{Handle, OpBuilder, Outcome, Pattern, ValueHandle, read_from, read_source};
pub use crate::target::Target;

#[cfg(not(feature = "llvm"))]
fn without_llvm() -> Error {
    Error::new("this build of lanecraft cannot make native code")
        .help("build it with the `llvm` feature, or use the interpreter")
}
