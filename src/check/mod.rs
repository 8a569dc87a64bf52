//! Differential testing: does a function do after a change what it did before?
//!
//! `search` finds inputs on which the function has a meaning, by running it and mending whatever
//! sizes the interpreter objects to. What it does on them is kept, and each later version of the
//! function must do the same, as far as `tolerance` demands. This is testing, not proof.

mod compare;
mod cost;
mod data;
mod influence;
#[cfg(feature = "llvm")]
mod native;
mod plan;
mod search;
mod shrink;
mod subject;
mod tolerance;
mod workers;

use std::cell::Cell;

use rustc_hash::{FxHashMap, FxHashSet};

use self::compare::Behaviour;
use self::search::Case;
use self::subject::Subject;
use self::tolerance::{Tolerance, Tolerances};
pub use self::workers::WorkerId;
use crate::diagnostic::{Error, Result};
use crate::dialects::func::Func;
use crate::interpreter::{Cause, Failure};
use crate::ir::{Ir, Module, Type, UnitId};
use crate::runtime::Datum;
use crate::target::Target;

/// The steps that are worth spending on a function's versions one by one, or on its workers.
const PATIENCE: u64 = 10_000_000;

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
    tolerances: Tolerances,
    /// The steps that all later versions have taken, and that the latest took.
    spent: Cell<(u64, u64)>,
}

/// Compares the successive versions of one module.
pub struct Checker {
    options: Options,
    references: FxHashMap<UnitId, Result<Reference>>,
    /// For each function that has become one worker's share, the arguments that say whose.
    workers: FxHashMap<UnitId, Vec<WorkerId>>,
    /// The functions whose reference may be a later version than the first.
    forgotten: FxHashSet<UnitId>,
}

impl Checker {
    pub fn new(options: Options) -> Self {
        Self {
            options,
            references: FxHashMap::default(),
            workers: FxHashMap::default(),
            forgotten: FxHashSet::default(),
        }
    }

    /// Makes the next `before` the reference for a function, after a step that is meant to change it.
    pub fn forget(&mut self, function: UnitId) {
        self.references.remove(&function);
        self.workers.remove(&function);
        self.forgotten.insert(function);
    }

    /// To be called when steps are undone: a reference may be from a version that is now gone.
    pub fn rewind(&mut self) {
        self.forgotten.clone().into_iter().for_each(|function| self.forget(function));
    }

    /// The arguments that number the workers of a function. Once there are any, it is all the
    /// workers between them that must do what the reference did.
    pub fn worker_ids(&mut self, function: UnitId) -> &mut Vec<WorkerId> {
        self.workers.entry(function).or_default()
    }

    /// Those of `functions` that have become too costly to test after each step. What their new
    /// versions allow is noted for the test of a later one.
    pub fn postpone(
        &mut self,
        before: &Module,
        after: &Module,
        functions: &[UnitId],
    ) -> Vec<UnitId> {
        let (old, new) =
            (Subject::new(before, &self.options, true), Subject::new(after, &self.options, false));
        let mut costly = vec![];
        for &unit in functions.iter().filter(|&&unit| old.defines(unit) && new.defines(unit)) {
            let known = self.references.entry(unit);
            if let Ok(reference) =
                known.or_insert_with(|| Reference::new(&old, unit, &self.options))
                && let (all, latest) = reference.spent.get()
                && all + latest > PATIENCE
            {
                reference.tolerances.admit(after, unit);
                costly.push(unit);
            }
        }
        costly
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
            reference.tolerances.admit(after, unit);
            let ids = self.workers.get(&unit).map_or(&[][..], Vec::as_slice);
            if let Some(failure) = reference.test(&old, &new, unit, ids, &name)? {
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
        let (function, mut tolerances) = (Func(ir.root()), Tolerances::default());
        tolerances.admit(subject.module, unit);
        let cases = search::find_cases(subject, unit, &tolerances.whole, options);
        let cases = cases.map_err(|why| {
            why.context(format!("found no input on which `{}` runs", function.sym_name(ir)))
        })?;
        tracing::debug!(cases = cases.len(), "found inputs");
        let steps = cases.iter().map(|case| case.behaviour.steps).sum();
        Ok(Self {
            parameters: function.inputs(ir),
            cases,
            tolerances,
            spent: Cell::new((0, steps)),
        })
    }

    /// Fails on a difference, and gives the failure that kept a case from being run, if any did.
    fn test(
        &self,
        old: &Subject,
        new: &Subject,
        unit: UnitId,
        ids: &[WorkerId],
        name: &str,
    ) -> Result<Option<Failure>> {
        let (mut obstacle, mut spent) = (None, 0);
        let mut difference = |case: &Case| {
            // Which worker wrote an element cannot be told where buffers overlap.
            let is_unfit = !ids.is_empty() && (case.has_overlap() || spent > PATIENCE);
            // One input that takes too long is enough to report.
            if is_unfit || obstacle.is_some() && spent > PATIENCE {
                return None;
            }
            // Padding and masks may make a transformed function do far more work.
            let steps = case.behaviour.steps.saturating_mul(100).min(2_000_000_000) + 200_000_000;
            match workers::run_all(new, unit, ids, (case, &self.tolerances), steps) {
                Ok(found) => {
                    spent += found.steps;
                    self.difference(case, &found, &self.tolerances, Some(new.module.unit(unit)))
                }
                Err(Failure { cause: Cause::Undefined, error, .. }) => Some(error),
                Err(failure) => {
                    spent += failure.steps;
                    obstacle.get_or_insert(failure);
                    None
                }
            }
        };
        let verdict = self.first_difference(old, unit, &mut difference);
        self.spent.set((self.spent.get().0 + spent, spent));
        verdict.map_err(|error| error.context(format!("`{name}` changed"))).map(|()| obstacle)
    }

    fn difference(
        &self,
        case: &Case,
        found: &Behaviour,
        tolerances: &Tolerances,
        ir: Option<&Ir>,
    ) -> Option<Error> {
        // Through an overlap, any op may have a part in any output.
        let whole = Tolerances::uniform(tolerances.whole);
        let tolerances = if case.has_overlap() { &whole } else { tolerances };
        compare::behaviours(&case.behaviour, found, self.parameters, tolerances, ir).err()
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
    compare::behaviours(
        &behaviour(expected),
        &behaviour(found),
        &[],
        &Tolerances::uniform(tolerance),
        None,
    )
}
