//! What a function did when it was first seen, and holding a later version to it on the interpreter.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::compare::{self, Behaviour};
use super::native::Unscheduled;
use super::search::{self, Case};
use super::subject::Subject;
use super::workers::{self, WorkerId};
use super::{Options, native, shrink};
use crate::analysis::floats::Grants;
use crate::diagnostic::{Error, Result};
use crate::dialects::func::Func;
use crate::interpreter::{Cause, Failure};
use crate::ir::{Ir, Module, Type, UnitId};

/// The steps that are worth spending on a function's versions one by one, or on its workers.
const PATIENCE: u64 = 10_000_000;
/// The steps that an input may take where native code cannot stand in for the interpreter.
pub const LAST_RESORT: u64 = 500_000_000;
/// The steps that the interpreter may take to clear a result that samples have accused.
const SECOND_OPINION: u64 = 200_000_000;

/// A module before the script.
pub struct Original {
    pub module: Module,
    pub options: Options,
    pub unscheduled: Unscheduled,
}

impl Original {
    pub fn new(module: Module, options: &Options) -> Self {
        Self { module, options: options.clone(), unscheduled: Unscheduled::default() }
    }

    pub fn subject(&self) -> Subject<'_> {
        Subject::original(&self.module, &self.options, None)
    }
}

/// A later version, and what goes with it.
pub struct Trial<'a> {
    pub subject: &'a Subject<'a>,
    pub ids: &'a [WorkerId],
    pub grants: &'a Grants,
}

/// An input that has shown a difference.
pub struct Witness {
    pub case: Rc<Case>,
    pub is_native: bool,
}

pub struct Reference {
    pub original: Rc<Original>,
    pub unit: UnitId,
    pub name: String,
    pub parameters: &'static [Type],
    /// The small inputs. There are none if the function is too large for the interpreter.
    pub cases: Vec<Rc<Case>>,
    pub witness: RefCell<Option<Witness>>,
    /// The steps that all later versions have taken, and that the latest took.
    spent: Cell<(u64, u64)>,
}

impl Reference {
    /// `subject` runs the module of `original`.
    pub fn new(original: Rc<Original>, subject: &Subject, unit: UnitId) -> Result<Self> {
        let (ir, mut options) = (subject.module.unit(unit), original.options.clone());
        let (name, parameters) = (Func(ir.root()).sym_name(ir), Func(ir.root()).inputs(ir));
        let has_stand_in = native::is_repeatable(subject.module);
        if !has_stand_in {
            options.max_steps = LAST_RESORT;
        }
        let cases = match search::find_cases(subject, unit, &options) {
            Err(failure) if failure.cause == Cause::Limit && has_stand_in => vec![],
            Err(failure) => return Err(no_input(&name, failure.error)),
            Ok(cases) => cases,
        };
        tracing::debug!(cases = cases.len(), "found inputs");
        let spent = Cell::new((0, cases.iter().map(|case| case.behaviour.steps).sum()));
        let cases = cases.into_iter().map(Rc::new).collect();
        Ok(Self { original, unit, name, parameters, cases, witness: RefCell::default(), spent })
    }

    pub fn is_cheap(&self) -> bool {
        let (all, latest) = self.spent.get();
        !self.cases.is_empty() && all + latest <= PATIENCE
    }

    pub fn drop_allowances(&mut self) {
        self.cases.iter().for_each(|case| drop(case.allowance.take()));
    }

    /// Fails on a difference, and gives the reason why the version was not exercised, if it was not.
    pub fn interpret(&self, trial: &Trial) -> Result<Option<Error>> {
        if self.cases.is_empty() {
            let reason = Error::new("it takes the interpreter past the limit of its steps");
            return Ok(Some(no_input(&self.name, reason)));
        }
        let obstacle = self.interpret_on(trial, &self.cases)?.map(|failure| {
            failure.error.context(format!("`{}` could not be run after the change", self.name))
        });
        Ok(obstacle.or_else(|| self.doubt(&self.cases)))
    }

    /// Fails on a difference, and gives the failure that kept a case from being run, if any did.
    pub fn interpret_on(&self, trial: &Trial, cases: &[Rc<Case>]) -> Result<Option<Failure>> {
        let (mut obstacle, mut spent) = (None, 0);
        let mut difference = |case: &Case| {
            // Which worker wrote an element cannot be told where buffers overlap.
            let is_unfit = !trial.ids.is_empty() && (case.has_overlap() || spent > PATIENCE);
            // One input that takes too long is enough to report.
            if is_unfit || obstacle.is_some() && spent > PATIENCE {
                return None;
            }
            // Padding and masks may make a transformed function do far more work.
            let steps = case.behaviour.steps.saturating_mul(100).min(2_000_000_000) + 200_000_000;
            let loose = (!trial.ids.is_empty()).then(|| self.follow_drift(case, trial.grants));
            let expected = loose.as_ref().and_then(Option::as_ref).unwrap_or(&case.behaviour);
            match workers::run_all(trial.subject, self.unit, trial.ids, (case, expected), steps) {
                Ok(found) => {
                    spent += found.steps;
                    let ir = trial.subject.module.unit(self.unit);
                    self.difference(case, &found, trial.grants, Some(ir))
                }
                Err(Failure { cause: Cause::Undefined, error, .. }) => Some(error),
                Err(failure) => {
                    spent += failure.steps;
                    obstacle.get_or_insert(failure);
                    None
                }
            }
        };
        let wrong = cases.iter().find_map(|case| Some((case.clone(), difference(case)?)));
        let verdict = wrong.map(|wrong| self.accuse(wrong, false, &mut difference));
        self.spent.set((self.spent.get().0 + spent, spent));
        verdict.map_or(Ok(obstacle), Err)
    }

    /// Shrinks a case that shows a `difference`, keeps it as the witness, and describes it.
    pub fn accuse(
        &self,
        wrong: (Rc<Case>, Error),
        is_native: bool,
        difference: &mut dyn FnMut(&Case) -> Option<Error>,
    ) -> Error {
        let (case, error) = shrink::smallest(self, wrong, difference);
        let error = self.describe(&case, is_native, error);
        self.witness.replace(Some(Witness { case, is_native }));
        error
    }

    pub fn describe(&self, case: &Case, is_native: bool, error: Error) -> Error {
        let engine = if is_native { " as native code" } else { "" };
        shrink::describe(case, self.parameters, error)
            .context(format!("`{}` changed{engine}", self.name))
    }

    /// How `found` differs from what `case` allows. `ir` holds the function that did it.
    pub fn difference(
        &self,
        case: &Case,
        found: &Behaviour,
        grants: &Grants,
        ir: Option<&Ir>,
    ) -> Option<Error> {
        let against =
            |expected: &Behaviour| compare::behaviours(expected, found, self.parameters, ir).err();
        // Most runs agree in every bit, and need no allowance. Once found, one only ever grows.
        match &*case.allowance.borrow() {
            Some(known) => against(known.as_ref()?)?,
            None => against(&case.behaviour)?,
        };
        let allowance = match case.is_interpreted() {
            true => self.follow_drift(case, grants),
            false => {
                let fits = |expected: &Behaviour| against(expected).is_none();
                match native::sample(self, case, grants, fits) {
                    // Samples miss what only a narrow band of roundings gives, as at a clamp or a pole.
                    Some(sampled)
                        if !fits(&sampled)
                            && compare::has_only_strays(&sampled, found, self.parameters)
                            && let Some(followed) = self.drift(case, grants, SECOND_OPINION)
                            && fits(&followed) =>
                    {
                        Some(followed).filter(|behaviour| !behaviour.is_void())
                    }
                    sampled => sampled,
                }
            }
        };
        let allowance =
            allowance.map(|it| if grants.frees_zeros { it.with_either_zero() } else { it });
        let difference = allowance.as_ref().and_then(against);
        case.allowance.replace(Some(allowance));
        difference
    }

    /// The original's behaviour with a range for each float, unless rounding decides all of it.
    fn follow_drift(&self, case: &Case, grants: &Grants) -> Option<Behaviour> {
        self.drift(case, grants, u64::MAX).filter(|behaviour| !behaviour.is_void())
    }

    fn drift(&self, case: &Case, grants: &Grants, max_steps: u64) -> Option<Behaviour> {
        let Original { module, options, .. } = &*self.original;
        let subject = Subject::original(module, options, Some(grants));
        subject.run(self.unit, &case.arguments, &case.plan.placements, max_steps).ok()
    }

    /// The reason to doubt a pass, if no allowance could be found for any of `cases`.
    pub fn doubt(&self, cases: &[Rc<Case>]) -> Option<Error> {
        let is_open = |case: &Rc<Case>| matches!(*case.allowance.borrow(), Some(None));
        cases.iter().all(is_open).then(|| {
            Error::new(format!("on each input, rounding decides all that `{}` does", self.name))
        })
    }
}

pub fn no_input(name: &str, reason: Error) -> Error {
    reason.context(format!("found no input on which `{name}` runs"))
}
