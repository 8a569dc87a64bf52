//! The embedding API. Errors are values: nothing here prints, exits or panics on bad input.

mod argument;
mod call;
mod check;
mod contract;
mod explain;
mod footprint;
mod freeze;
pub mod golden;
mod kernel;
pub mod manual;
mod module;
#[cfg(feature = "llvm")]
mod native;
mod numbers;
mod profile;
mod python;
mod report;
mod script;

pub use argument::Argument;
pub use call::Call;
pub use kernel::Kernel;
pub use module::{DetachedModule, Emit, Module};
pub use profile::{Profile, spell_seconds};
pub use report::Report;
pub use script::{Script, Session};

pub use ndarray;

pub use crate::check::agree;
pub use crate::diagnostic::{Error, Kind, Origin, Result, Source, Span};
pub use crate::ir::{AffineMap, Attr, Type};
pub use crate::profile::Row;
pub(crate) use crate::runtime::scalar_bytes;
pub use crate::runtime::{Archive, Array, Datum, Native, Output, Returned, read_npy, write_npy};
pub use crate::script::engine::{FileAccess, Knob, Limits};
pub use crate::script::verbs::Arg;
pub use crate::script::{Handle, OpBuilder, Outcome, Pattern, ValueHandle, read_from, read_source};
pub use crate::target::Target;

#[cfg(not(feature = "llvm"))]
fn without_llvm() -> Error {
    Error::new("this build of lanecraft cannot make native code")
        .help("build it with the `llvm` feature, or use the interpreter")
}

/// Starts LLVM and pages in its code, which the first native compile would do otherwise. That takes
/// a few milliseconds, so a host may have another thread do it early.
pub fn warm_up() {
    const SAMPLE: &str = "func.func @sample(%x: memref<?xf32>) {
      linalg.square ins(%x : memref<?xf32>) outs(%x : memref<?xf32>)
      return
    }";
    let _silence = tracing::subscriber::set_default(tracing::subscriber::NoSubscriber::new());
    // What fails here fails again where it matters.
    drop(Module::parse(SAMPLE).and_then(|module| module.emit(Emit::Obj)));
}

/// The changed lines of two texts, with three lines around each, as `diff -u` shows them.
pub fn diff(before: &str, after: &str) -> String {
    let mut config = similar::TextDiff::configure();
    // Past this, the diff is still right but may not be the shortest.
    config.timeout(std::time::Duration::from_secs(2));
    config.diff_lines(before, after).unified_diff().to_string()
}
