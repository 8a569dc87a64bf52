//! The reference interpreter: what a program means, at every level from tensors to masked vectors.
//!
//! Each function is decoded once into closures (`decode`, with one file of `ops` for each family),
//! which a `Machine` runs. Every scalar carries whether it is defined, so that poison, off lanes
//! and uninitialised memory are reported only when something depends on them.

mod boundary;
mod decode;
mod drift;
mod failure;
mod grid;
mod liveness;
mod machine;
mod ops;
mod races;
mod store;
mod value;
mod view;

pub use boundary::{Execution, Observed, Placement, SPACING};
pub use decode::{Program, can_run};
pub use drift::Range;
pub use failure::{Cause, Clash, Failure};

use crate::analysis::floats::Grants;
use crate::diagnostic::Result;
use crate::dialects::func;
use crate::ir::Module;
use crate::runtime::{Datum, Output};

/// How to run, and when to give up.
#[derive(Clone)]
pub struct Options {
    /// The factor of scalable dims.
    pub vscale: i64,
    pub output: Output,
    /// A step is one op, or one lane or element that an op works on.
    pub max_steps: u64,
    /// For all live tensors and buffers, with the interpreter's records of them.
    pub max_bytes: usize,
    /// For nested calls.
    pub max_depth: usize,
    /// Whether a heap buffer that is neither freed nor returned is an error.
    pub report_leaks: bool,
    /// Whether the time is always 0, so that a program that times itself can be compared.
    pub stop_clock: bool,
    /// Whether a fault counts even where no element is touched, as a verb may come to touch one:
    /// a structured op with no iterations needs room for its windows, which its tiles take slices
    /// of, and an unused slice of a tensor must be in bounds, as `bufferize` may copy it.
    pub strict: bool,
    /// With this, a run also finds how far each float may drift under these freedoms.
    pub drift: Option<Grants>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            vscale: 1,
            output: Output::stdout(),
            max_steps: 100_000_000_000,
            max_bytes: 3 << 30,
            max_depth: 10_000,
            report_leaks: false,
            stop_clock: false,
            strict: false,
            drift: None,
        }
    }
}

/// Runs the function `entry` and gives its results. Memref arguments are updated in place.
pub fn run(
    module: &Module,
    entry: &str,
    arguments: &mut [Datum],
    options: &Options,
) -> Result<Vec<Datum>> {
    let (unit, _) = func::definition(module, entry)?;
    let execution =
        Program::new(module, options.clone()).call(unit, arguments, &[], options.max_steps)?;
    let ir = module.unit(unit);
    for (position, buffer) in execution.buffers.into_iter().enumerate() {
        let Some(buffer) = buffer else { continue };
        let updated = buffer.defined(ir, &format!("argument {}", position + 1))?;
        // The elements may be the host's own, so they must stay where they are.
        if let (Datum::Array(array), Datum::Array(updated)) = (&mut arguments[position], updated) {
            array.bytes_mut().copy_from_slice(updated.bytes());
        }
    }
    execution.results.into_iter().map(|result| result.defined(ir, "a result")).collect()
}
