//! Differential testing: does a function do after a change what it did before?
//!
//! `search` finds small inputs on which the function has a meaning, by running it and mending
//! whatever sizes the interpreter objects to, and `boundaries` adds the sizes at which the changed
//! code takes another course. What the function does on them is its `reference`. Each later version
//! must do the same, on the interpreter and as `native` code: bit for bit, or else within what the
//! [float freedoms](crate::analysis::floats) allow for that element. This is testing, not proof.

mod boundaries;
mod compare;
mod cost;
mod data;
mod native;
mod plan;
mod reference;
mod search;
mod shrink;
mod subject;
mod thorough;
mod workers;

use std::cell::LazyCell;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

pub use self::compare::agree;
use self::reference::{Original, Reference, Trial};
use self::subject::Subject;
use self::thorough::Shipped;
pub use self::workers::WorkerId;
use crate::analysis::floats::Grants;
use crate::diagnostic::{Error, Result};
use crate::ir::{Module, UnitId};
use crate::target::Target;

#[derive(Clone)]
pub struct Options {
    /// What is compiled for. This machine stands in for one whose code it cannot run.
    pub target: Target,
    pub seed: u64,
    /// No further small input is added for a function once those found take this many steps.
    pub effort: u64,
    /// The same for the inputs at the sizes where a changed function takes another course.
    pub reach: u64,
    /// A function whose smallest input takes more steps than this is compared only as native code.
    pub max_steps: u64,
    /// The dynamic sizes to try first, in the order of the arguments.
    pub first_sizes: Vec<i64>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            target: Target::host(),
            seed: 0,
            effort: 1_000_000,
            reach: 4_000_000,
            max_steps: 4_000_000,
            first_sizes: vec![],
        }
    }
}

/// What a comparison that found no difference covered.
#[derive(Debug, Default)]
pub struct Report {
    /// The functions that were exercised.
    pub tested: Vec<String>,
    /// For each other function, why it was not. That is never a pass.
    pub untested: Vec<Error>,
    /// Why there is no native code for some of those that were tested.
    pub uncompiled: Vec<Error>,
}

/// Compares the successive versions of one module.
pub struct Checker {
    options: Options,
    references: FxHashMap<UnitId, Result<Reference>>,
    grants: Grants,
    /// Whether versions are held to the payload's own freedoms, whatever they seem to have asked for.
    is_strict: bool,
    /// For each function that has become one worker's share, the arguments that say whose.
    workers: FxHashMap<UnitId, Vec<WorkerId>>,
    /// The functions whose reference may be a later version than the first.
    forgotten: FxHashSet<UnitId>,
}

impl Checker {
    pub fn new(mut options: Options) -> Self {
        if options.target.require_runnable().is_err() {
            let Target { vscale, threads, .. } = options.target;
            options.target = Target { vscale, threads, ..Target::host() };
        }
        let (references, grants, workers, forgotten) = Default::default();
        Self { options, references, grants, is_strict: false, workers, forgotten }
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

    /// Notes the freedoms that `functions` show a script to have asked for. A later step may hide them.
    pub fn admit(&mut self, module: &Module, functions: &[UnitId]) {
        if !self.is_strict {
            functions.iter().for_each(|&unit| self.grants.admit(module.unit(unit)));
        }
    }

    /// Starts the comparison of another line of versions with the same references.
    pub fn restart(&mut self) {
        (self.grants, self.is_strict) = (Grants::default(), false);
        self.references.values_mut().flatten().for_each(Reference::drop_allowances);
    }

    /// Holds this line of versions to the payload's own freedoms.
    pub fn refuse_requests(&mut self) {
        self.restart();
        self.is_strict = true;
    }

    /// Those of `functions` that have a meaning on some input, or are too large to tell.
    pub fn testable(&mut self, module: &Module, functions: &[UnitId]) -> Vec<UnitId> {
        self.learn(module, functions);
        functions
            .iter()
            .filter(|unit| matches!(self.references.get(*unit), Some(Ok(_))))
            .copied()
            .collect()
    }

    /// Those of `functions` that are still cheap enough to run on the interpreter after each step.
    pub fn cheap(&mut self, before: &Module, functions: &[UnitId]) -> Vec<UnitId> {
        self.learn(before, functions);
        let is_costly = |unit| matches!(self.references.get(unit), Some(Ok(it)) if !it.is_cheap());
        functions.iter().filter(|unit| !is_costly(*unit)).copied().collect()
    }

    /// Runs those of `functions` that have a body in both modules on the interpreter, on small
    /// inputs. An error is a difference, and shows an input that brings it out.
    pub fn compare(
        &mut self,
        before: &Module,
        after: &Module,
        functions: &[UnitId],
    ) -> Result<Report> {
        self.each(before, after, functions, |reference, trial, _| reference.interpret(trial))
    }

    /// The same, then at the sizes where the new code changes course, and all as native code too.
    pub fn compare_thoroughly(
        &mut self,
        before: &Module,
        after: &Module,
        functions: &[UnitId],
    ) -> Result<Report> {
        let shipped = Shipped::new(after, self.options.target.clone());
        self.each(before, after, functions, |reference, trial, report| {
            reference.test_thoroughly(trial, &shipped, &mut report.uncompiled)
        })
    }

    /// The difference that the input which showed the last one shows in another `version`.
    pub fn reproduce(&self, version: &Module) -> Option<Error> {
        let mut references = self.references.values().flatten();
        let reference = references.find(|reference| reference.witness.borrow().is_some())?;
        let subject = Subject::new(version, &self.options);
        let trial = self.trial(&subject, reference.unit);
        let shipped = Shipped::new(version, self.options.target.clone());
        subject.defines(reference.unit).then(|| reference.reproduce(&trial, &shipped))?
    }

    fn trial<'a>(&'a self, subject: &'a Subject, unit: UnitId) -> Trial<'a> {
        let ids = self.workers.get(&unit).map_or(&[][..], Vec::as_slice);
        Trial { subject, ids, grants: &self.grants }
    }

    /// Makes `module` the reference for those of `functions` that have none.
    fn learn(&mut self, module: &Module, functions: &[UnitId]) {
        let original = LazyCell::new(|| Rc::new(Original::new(module.clone(), &self.options)));
        let subject = LazyCell::new(|| Subject::original(module, &self.options, None));
        for &unit in functions {
            if !self.references.contains_key(&unit) && subject.defines(unit) {
                self.references.insert(unit, Reference::new(Rc::clone(&original), &subject, unit));
            }
        }
    }

    /// `test` gives the reason why a function could not be exercised, if there is one.
    fn each(
        &mut self,
        before: &Module,
        after: &Module,
        functions: &[UnitId],
        test: impl Fn(&Reference, &Trial, &mut Report) -> Result<Option<Error>>,
    ) -> Result<Report> {
        let _span = tracing::info_span!("check").entered();
        self.learn(before, functions);
        self.admit(after, functions);
        self.references.values().flatten().for_each(|it| drop(it.witness.take()));
        let (subject, mut report) = (Subject::new(after, &self.options), Report::default());
        for &unit in functions.iter().filter(|&&unit| subject.defines(unit)) {
            match self.references.get(&unit) {
                Some(Ok(reference)) => {
                    match test(reference, &self.trial(&subject, unit), &mut report)? {
                        Some(reason) => report.untested.push(reason),
                        None => report.tested.push(reference.name.clone()),
                    }
                }
                Some(Err(reason)) => report.untested.push(reason.clone()),
                None => {}
            }
        }
        Ok(report)
    }
}
