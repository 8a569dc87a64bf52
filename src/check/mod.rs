//! Differential testing: does a function do after a change what it did before?
//!
//! `search` finds inputs on which the function has a meaning, by running it and mending whatever
//! sizes the interpreter objects to. What it does on them is kept, and each later version of the
//! function must do the same, as far as `tolerance` demands. This is testing, not proof.

mod compare;
mod data;
#[cfg(feature = "llvm")]
mod native;
mod plan;
mod search;
mod shrink;
mod subject;
mod tolerance;

use rustc_hash::FxHashMap;

use self::compare::Behaviour;
use self::search::Case;
use self::subject::Subject;
use self::tolerance::Tolerance;
use crate::diagnostic::{Error, Result};
use crate::dialects::func::Func;
use crate::interpreter::{Cause, Failure};
use crate::ir::{Ir, Module, Type, UnitId};
use crate::runtime::Datum;
use crate::target::Target;

#[derive(Clone)]
pub struct Options {
    pub vscale: i64,
    pub seed: u64,
    /// Also compiles each changed function for this target, and runs that. Needs the `llvm` feature.
    pub native: Option<Target>,
    /// No further input is added for a function once those found take this many interpreter steps.
    pub effort: u64,
    /// A function whose smallest input takes more steps than this is not tested.
    pub max_steps: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { vscale: 1, seed: 0, native: None, effort: 1_000_000, max_steps: 500_000_000 }
    }
}

/// What a comparison that found no difference covered.
#[derive(Debug, Default)]
pub struct Report {
    /// The functions that were exercised.
    pub tested: Vec<String>,
    /// For each other function, why it was not. That is never a pass.
    pub untested: Vec<Error>,
}

/// What a function did when it was first seen.
struct Reference {
    parameters: &'static [Type],
    cases: Vec<Case>,
    tolerance: Tolerance,
}

/// Compares the successive versions of one module.
pub struct Checker {
    options: Options,
    references: FxHashMap<UnitId, Result<Reference>>,
}

impl Checker {
    pub fn new(options: Options) -> Self {
        Self { options, references: FxHashMap::default() }
    }

    /// Makes the next `before` the reference for a function, after a step that is meant to change it.
    pub fn forget(&mut self, function: UnitId) {
        self.references.remove(&function);
    }

    /// Tests those of `functions` that have a body in both modules. An error is a difference, and
    /// shows a small input that brings it out.
    pub fn compare(
        &mut self,
        before: &Module,
        after: &Module,
        functions: &[UnitId],
    ) -> Result<Report> {
        let _span = tracing::info_span!("check").entered();
        let (old, new) =
            (Subject::new(before, &self.options, true), Subject::new(after, &self.options, false));
        let mut report = Report::default();
        #[cfg(feature = "llvm")]
        let native = self.options.native.as_ref().map(|target| native::Native::new(after, target));
        for &unit in functions.iter().filter(|&&unit| old.defines(unit) && new.defines(unit)) {
            let name = Func(after.unit(unit).root()).sym_name(after.unit(unit));
            let known = self
                .references
                .entry(unit)
                .or_insert_with(|| Reference::new(&old, unit, &self.options));
            let reference = match known {
                Ok(reference) => reference,
                Err(reason) => {
                    report.untested.push(reason.clone());
                    continue;
                }
            };
            // A step that reorders a reduction says so in the ops that it leaves.
            reference.tolerance.admit(after, unit);
            if let Some(failure) = reference.test(&old, &new, unit, &name)? {
                report.untested.push(
                    failure.error.context(format!("`{name}` could not be run after the change")),
                );
                continue;
            }
            #[cfg(feature = "llvm")]
            if let Some(native) = &native {
                native.test(reference, &old, unit, &name)?;
            }
            report.tested.push(name);
        }
        Ok(report)
    }
}

impl Reference {
    fn new(subject: &Subject, unit: UnitId, options: &Options) -> Result<Self> {
        let ir = subject.module.unit(unit);
        let (function, mut tolerance) = (Func(ir.root()), Tolerance::default());
        tolerance.admit(subject.module, unit);
        let cases = search::find_cases(subject, unit, &tolerance, options);
        let cases = cases.map_err(|why| {
            why.context(format!("found no input on which `{}` runs", function.sym_name(ir)))
        })?;
        tracing::debug!(cases = cases.len(), "found inputs");
        Ok(Self { parameters: function.inputs(ir), cases, tolerance })
    }

    /// Fails on a difference, and gives the failure that kept a case from being run, if any did.
    fn test(
        &self,
        old: &Subject,
        new: &Subject,
        unit: UnitId,
        name: &str,
    ) -> Result<Option<Failure>> {
        let mut obstacle = None;
        let mut difference = |case: &Case| {
            // Padding and masks may make a transformed function do far more work.
            let steps = case.behaviour.steps.saturating_mul(100).saturating_add(200_000_000);
            match new.run(unit, &case.arguments, &case.plan.placements, steps) {
                Ok(found) => {
                    self.difference(case, &found, &self.tolerance, Some(new.module.unit(unit)))
                }
                Err(Failure { cause: Cause::Undefined, error, .. }) => Some(error),
                Err(failure) => {
                    obstacle.get_or_insert(failure);
                    None
                }
            }
        };
        let verdict = self.first_difference(old, unit, &mut difference);
        verdict.map_err(|error| error.context(format!("`{name}` changed"))).map(|()| obstacle)
    }

    fn difference(
        &self,
        case: &Case,
        found: &Behaviour,
        tolerance: &Tolerance,
        ir: Option<&Ir>,
    ) -> Option<Error> {
        compare::behaviours(&case.behaviour, found, self.parameters, tolerance, ir).err()
    }

    fn first_difference(
        &self,
        old: &Subject,
        unit: UnitId,
        difference: &mut dyn FnMut(&Case) -> Option<Error>,
    ) -> Result<()> {
        match self.cases.iter().find_map(|case| Some((case, difference(case)?))) {
            Some((case, error)) => {
                Err(shrink::explain(old, unit, self.parameters, (case, error), difference))
            }
            None => Ok(()),
        }
    }
}

/// Checks that `found` is `expected`, but for what reordering float arithmetic may change.
pub fn agree(expected: &[Datum], found: &[Datum]) -> Result<()> {
    let behaviour = |data: &[Datum]| Behaviour::of_data(data.to_vec(), vec![], String::new());
    let tolerance = Tolerance::reordered(expected.iter().map(Datum::scalar_type));
    compare::behaviours(&behaviour(expected), &behaviour(found), &[], &tolerance, None)
}
