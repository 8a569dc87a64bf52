//! The last test of a function: more sizes, and the native code that would ship.

use std::cell::OnceCell;
use std::rc::Rc;

use fastrand::Rng;

use super::boundaries::{self, Candidate};
use super::compare::Behaviour;
use super::cost;
use super::data::Style;
use super::native::{self, Code, Ending};
use super::plan::Plan;
use super::reference::{self, LAST_RESORT, Original, Reference, Trial};
use super::search::{self, Case, Search};
use crate::analysis::floats::CANCELS;
use crate::diagnostic::{Error, Kind, Result};
use crate::dialects::func;
use crate::interpreter::Cause;
use crate::ir::{Module, Type};
use crate::script::finish_and_lower;
use crate::target::Target;

/// How many times as many steps as the interpreter native code is given.
const NATIVE_SPEED: u64 = 300;
/// What a case costs natively, in such steps: for each element that is made and compared, and to start.
const ELEMENT_COST: u64 = 60;
const CASE_COST: u64 = 30_000_000;
/// A case is left to native code if it would take more than this share of the interpreter's steps.
const LARGEST_SHARE: u64 = 16;
/// With fewer small inputs than this, a function gets its other kinds of data natively.
const FEWEST_CASES: usize = 6;

/// A version of a module as it would be compiled.
pub struct Shipped<'a> {
    module: &'a Module,
    target: Target,
    lowered: OnceCell<Result<Module>>,
}

impl<'a> Shipped<'a> {
    pub fn new(module: &'a Module, target: Target) -> Self {
        Self { module, target, lowered: OnceCell::new() }
    }

    fn lowered(&self) -> Result<&Module> {
        let lowered = self.lowered.get_or_init(|| {
            let mut copy = self.module.clone();
            finish_and_lower(&mut copy, &self.target).map(|()| copy)
        });
        lowered.as_ref().map_err(Clone::clone)
    }

    fn code(&self, of: &Reference) -> Result<Code> {
        let name = &of.name;
        if func::definition(self.module, name).is_ok_and(|(first, _)| first != of.unit) {
            return Err(Error::new(format!("native code has only the first function `{name}`")));
        }
        Code::unchecked(self.lowered()?, &self.target, name)
    }
}

fn native_cost(plan: &Plan, parameters: &[Type], steps: u64) -> u64 {
    plan.elements(parameters)
        .saturating_mul(ELEMENT_COST)
        .saturating_add(steps)
        .saturating_add(CASE_COST)
}

impl Reference {
    /// Fails on a difference, and gives the reason why the version was not exercised, if it was not.
    pub(super) fn test_thoroughly(
        &self,
        trial: &Trial,
        shipped: &Shipped,
        uncompiled: &mut Vec<Error>,
    ) -> Result<Option<Error>> {
        let is_large = self.cases.is_empty();
        let reason = if is_large { None } else { self.interpret(trial)? };
        if !trial.ids.is_empty() {
            return if is_large { self.interpret(trial) } else { Ok(reason) };
        }
        let (small, large) = self.further_inputs(shipped);
        let code = match shipped.code(self) {
            Ok(code) => code,
            Err(error) if error.kind() == Kind::Internal => return Err(error),
            Err(error) if is_large => {
                return Ok(Some(
                    error.context(format!("`{}` is too large to interpret", self.name)),
                ));
            }
            Err(error) => {
                uncompiled.extend(cfg!(feature = "llvm").then_some(error));
                return self.interpret_on(trial, &small).map(|_| reason);
            }
        };
        self.run_natively(trial, &code, &[&self.cases[..], &small].concat())?;
        // They are large, so only one is held at a time.
        let mut unmet = is_large.then(|| Error::new("no input was tried"));
        for plan in large {
            match native::case(self, plan) {
                Ok(case) => {
                    let case = [Rc::new(case)];
                    self.run_natively(trial, &code, &case)?;
                    unmet = unmet.and_then(|_| self.doubt(&case));
                }
                Err(error) => unmet = unmet.map(|_| reference::no_input(&self.name, error)),
            }
        }
        Ok(reason.or(unmet))
    }

    /// The cases to add for this version, and the plans of those that only native code can run.
    fn further_inputs(&self, shipped: &Shipped) -> (Vec<Rc<Case>>, Vec<Plan>) {
        let (subject, options) = (self.original.subject(), &self.original.options);
        let (unit, parameters, rng) = (self.unit, self.parameters, Rng::with_seed(!options.seed));
        let mut search =
            Search { subject: &subject, unit, parameters, rng, patience: options.reach };
        let mut large = self.other_data(&mut search, shipped.module);
        let (Some(base), Ok(lowered), 1..) = (self.cases.first(), shipped.lowered(), options.reach)
        else {
            return (vec![], large);
        };
        let (mut small, mut steps, mut work) =
            (vec![], options.reach, options.reach * NATIVE_SPEED);
        let has_stand_in = native::is_repeatable(&self.original.module);
        for Candidate { plan, cost } in boundaries::candidates(&mut search, base, lowered) {
            let native_cost = native_cost(&plan, parameters, cost);
            if cost <= steps.min(options.reach / LARGEST_SHARE) {
                let case = search.settle(plan, 8, 4 * cost + 10_000).ok();
                steps =
                    steps.saturating_sub(case.as_ref().map_or(cost, |it| it.behaviour.steps) + 500);
                small.extend(case.map(Rc::new));
            } else if has_stand_in && native_cost <= work {
                work -= native_cost;
                large.push(plan);
            }
        }
        tracing::debug!(small = small.len(), large = large.len(), "found inputs at boundaries");
        (small, large)
    }

    /// The kinds of data that the interpreter had no time for.
    fn other_data(&self, search: &mut Search, after: &Module) -> Vec<Plan> {
        let Original { module, options, .. } = &*self.original;
        let flags = search::all_flags(module) | search::all_flags(after);
        // Samples do not show where terms may cancel.
        let is_finite = search::special_style(flags) != Style::Special || flags.contains(CANCELS);
        let mut styles = vec![search.exact_style(), Style::Special, Style::Negative, Style::Wide];
        styles.retain(|&style| {
            !self.parameters.is_empty() && (style != Style::Special || !is_finite)
        });
        let plan = match self.cases.first() {
            Some(_) if self.cases.len() >= FEWEST_CASES || options.reach == 0 => return vec![],
            Some(_) if !native::is_repeatable(module) => return vec![],
            Some(base) => base.plan.clone(),
            None => {
                let plan = Plan::ragged(self.parameters, &mut search.rng);
                let cost = native_cost(
                    &plan,
                    self.parameters,
                    cost::least_steps_of(module.unit(self.unit)),
                );
                styles.truncate(((options.reach * NATIVE_SPEED / cost) as usize).max(1));
                styles.insert(0, Style::Mixed);
                plan
            }
        };
        styles
            .into_iter()
            .map(|style| Plan { style, seed: search.rng.u64(..), ..plan.clone() })
            .collect()
    }

    fn run_natively(&self, trial: &Trial, code: &Code, cases: &[Rc<Case>]) -> Result<()> {
        let cases: Vec<&Rc<Case>> = cases.iter().filter(|case| code.takes(case)).collect();
        let runs =
            code.run(&cases.iter().map(|case| &***case).collect::<Vec<_>>(), self.parameters)?;
        for (&case, run) in cases.iter().zip(runs) {
            let is_hang = matches!(run, Err(Ending::Hang));
            let Some(error) = self.native_difference(trial, code, case, run) else { continue };
            if case.is_interpreted() || self.has_meaning(case) {
                // Each hang costs its whole time limit.
                let mut again = |case: &Case| (!is_hang).then(|| self.rerun(trial, code, case))?;
                return Err(self.accuse((case.clone(), error), true, &mut again));
            }
        }
        Ok(())
    }

    fn native_difference(
        &self,
        trial: &Trial,
        code: &Code,
        case: &Case,
        run: Result<Behaviour, Ending>,
    ) -> Option<Error> {
        match run {
            Ok(_) if code.varies() => None,
            Ok(found) => self.difference(case, &found, trial.grants, None),
            Err(ending) => Some(ending.into()),
        }
    }

    fn rerun(&self, trial: &Trial, code: &Code, case: &Case) -> Option<Error> {
        let run = code.run(&[case], self.parameters).ok()?.pop()?;
        self.native_difference(trial, code, case, run)
    }

    /// Native code does not see all that makes sizes unfit, so the interpreter has the last word.
    fn has_meaning(&self, case: &Case) -> bool {
        let run = || self.original.subject().run(self.unit, &case.arguments, &[], LAST_RESORT / 5);
        case.plan.variables.is_empty() || run().err().is_none_or(|it| it.cause != Cause::Undefined)
    }

    /// The difference that the witness shows in another version.
    pub(super) fn reproduce(&self, trial: &Trial, shipped: &Shipped) -> Option<Error> {
        let (case, is_native) =
            self.witness.borrow().as_ref().map(|it| (it.case.clone(), it.is_native))?;
        if !is_native {
            return self.interpret_on(trial, &[case]).err();
        }
        let error = self.rerun(trial, &shipped.code(self).ok()?, &case)?;
        Some(self.describe(&case, true, error))
    }
}
