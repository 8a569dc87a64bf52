//! A version of a module, ready to be run on many inputs.

use rustc_hash::FxHashSet;

use super::Options;
use super::compare::Behaviour;
use crate::analysis::floats::Grants;
use crate::dialects::func;
use crate::interpreter::{self, Execution, Failure, Placement, Program};
use crate::ir::{Module, UnitId};
use crate::runtime::{Datum, Output};

pub struct Subject<'a> {
    pub module: &'a Module,
    pub vscale: i64,
    program: Program<'a>,
    output: Output,
    defined: FxHashSet<UnitId>,
}

impl<'a> Subject<'a> {
    /// A version after a change.
    pub fn new(module: &'a Module, options: &Options) -> Self {
        Self::with(module, options, interpreter::Options::default())
    }

    /// The version whose runs decide which inputs have a meaning, and with `drift` what else they allow.
    pub fn original(module: &'a Module, options: &Options, drift: Option<&Grants>) -> Self {
        let own =
            interpreter::Options { strict: true, drift: drift.cloned(), ..Default::default() };
        Self::with(module, options, own)
    }

    fn with(module: &'a Module, options: &Options, own: interpreter::Options) -> Self {
        let vscale = options.target.vscale.into();
        let output = Output::capture();
        let options = interpreter::Options {
            vscale,
            output: output.clone(),
            max_bytes: 1 << 30,
            stop_clock: true,
            ..own
        };
        let defined = func::definitions(module).map(|(unit, _)| unit).collect();
        Self { module, vscale, program: Program::new(module, options), output, defined }
    }

    pub fn defines(&self, unit: UnitId) -> bool {
        self.defined.contains(&unit)
    }

    pub fn run(
        &self,
        unit: UnitId,
        arguments: &[Datum],
        placements: &[Placement],
        max_steps: u64,
    ) -> Result<Behaviour, Failure> {
        let execution = self.program.call(unit, arguments, placements, max_steps);
        let printed = self.output.take();
        execution.map(|Execution { results, buffers, mut printed_ranges, steps }| {
            printed_ranges.sort_by(|left, right| left.0.total_cmp(&right.0));
            Behaviour { results, buffers, printed, printed_ranges, steps }
        })
    }
}
