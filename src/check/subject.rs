//! A version of a module, ready to be run on many inputs.

use rustc_hash::FxHashSet;

use super::Options;
use super::compare::Behaviour;
use crate::dialects::func;
use crate::interpreter::{self, Failure, Placement, Program};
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
    /// `is_original` is for the version whose runs decide which inputs have a meaning.
    pub fn new(module: &'a Module, &Options { vscale, .. }: &Options, is_original: bool) -> Self {
        let output = Output::capture();
        let options = interpreter::Options {
            vscale,
            output: output.clone(),
            max_bytes: 1 << 30,
            stop_clock: true,
            strict: is_original,
            ..Default::default()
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
        execution.map(|run| Behaviour {
            results: run.results,
            buffers: run.buffers,
            printed,
            steps: run.steps,
        })
    }
}
