//! Runs steps: what handles hold, and how steps fail.

use std::sync::atomic::Ordering;

use rustc_hash::FxHashMap;

use super::schedule::Schedule;
use super::step::Step;
use super::{Meaning, meaning};
use crate::diagnostic::{Error, Result, Span};
use crate::ir::{Attr, Block, Ir, OpRef, UnitId, Value};
use crate::script::Payload;
use crate::script::engine::Settings;

/// Merging and replicating handles can square their length at each step.
const MOST_ITEMS: usize = 1 << 24;

/// One of the things that a value of the schedule stands for.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Item {
    Op(OpRef),
    Value(UnitId, Value),
    Param(Attr),
}

pub type Items = Vec<Item>;

pub enum Failure {
    /// The payload is whole, so the step around may go on.
    Silenceable(Error),
    /// The schedule itself is wrong.
    Definite(Error),
}

impl Failure {
    /// A schedule may go on after anything but a bug of ours.
    pub fn of_verb(error: Error) -> Self {
        match error.kind() {
            crate::diagnostic::Kind::Internal => Self::Definite(error),
            _ => Self::Silenceable(error),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Definite(error)
    }
}

pub type Outcome<T = Vec<Items>> = Result<T, Failure>;

/// Turns a silenceable failure into `None`.
pub fn silenced<T>(outcome: Outcome<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(Failure::Silenceable(_)) => Ok(None),
        other => other.map(Some),
    }
}

pub fn fail<T>(step: Step, message: impl std::fmt::Display) -> Outcome<T> {
    Err(Failure::Silenceable(step.error(message)))
}

pub fn require_length(step: Step, items: usize) -> Result<()> {
    match items > MOST_ITEMS {
        true => Err(step.error(format!("makes a handle of more than {MOST_ITEMS} items"))),
        false => Ok(()),
    }
}

/// What each value of one sequence holds, or the place where it was consumed.
pub type Frame = FxHashMap<Value, Result<Items, Span>>;

pub struct Machine<'a> {
    pub payload: &'a mut Payload,
    pub schedule: &'a Schedule<'a>,
    pub settings: &'a Settings,
    /// The notes on options that have been printed.
    pub noted: Vec<String>,
    pub frame: Frame,
    /// Why a run that changes nothing has not done what was asked: a lowering was left for later.
    pub left_undone: Option<Error>,
    /// Whether it goes from structured ops all the way to LLVM, and so asks only for native code.
    pub is_pipeline: bool,
    pub steps: u64,
}

impl<'a> Machine<'a> {
    pub fn ir(&self, at: OpRef) -> &Ir {
        self.payload.module.unit(at.unit)
    }

    /// What `value` holds now: ops are followed through rewrites, and dropped once they are gone.
    pub fn items(&self, step: Step, value: Value) -> Result<Items> {
        let now = |item: &Item| match item {
            Item::Op(at) => self.payload.module.follow(*at).into_iter().map(Item::Op).collect(),
            other => vec![other.clone()],
        };
        match self.frame.get(&value) {
            Some(Ok(items)) => Ok(items.iter().flat_map(now).collect()),
            Some(Err(place)) => {
                let error = step.error("uses a handle that an earlier step has consumed");
                Err(error
                    .at(place.clone(), "consumed here")
                    .help("use a result of that step, or match again"))
            }
            None => Err(step.error("uses a value that has not been set")),
        }
    }

    pub fn all_items(&self, step: Step, values: &[Value]) -> Result<Vec<Items>> {
        values.iter().map(|&value| self.items(step, value)).collect()
    }

    pub fn ops(&self, step: Step, value: Value) -> Result<Vec<OpRef>> {
        let op = |item| {
            if let Item::Op(at) = item { Ok(at) } else { Err(step.error("needs a handle to ops")) }
        };
        self.items(step, value)?.into_iter().map(op).collect()
    }

    /// Runs `block` of `owner`, and gives what it yields.
    pub fn block(
        &mut self,
        owner: Step<'a>,
        block: Block,
        arguments: Vec<Items>,
        suppress: bool,
    ) -> Outcome {
        let parameters = owner.ir.arguments(block);
        if parameters.len() != arguments.len() {
            let (takes, given) = (parameters.len(), arguments.len());
            return Err(owner
                .error(format!("takes {takes} arguments, but is given {given}"))
                .into());
        }
        self.frame.extend(parameters.iter().copied().zip(arguments.into_iter().map(Ok)));
        for step in owner.steps_in(block) {
            self.steps += 1;
            if self.steps > self.settings.limits.steps {
                let message = format!("is past the limit of {} steps", self.settings.limits.steps);
                return Err(step.error(message).into());
            }
            if self.settings.interrupt.load(Ordering::Relaxed) {
                return Err(step.error("is interrupted").into());
            }
            let outcome = match meaning(step, self.schedule)? {
                Meaning::End => return Ok(self.all_items(step, step.operands())?),
                Meaning::Control(run) => run(self, step),
                Meaning::Query(ask) => ask(self, step),
                Meaning::Calls(plan) => self.follow_plan(&plan),
            };
            let empty = || vec![vec![]; step.results().len()];
            let results =
                if suppress { silenced(outcome)?.unwrap_or_else(empty) } else { outcome? };
            if results.len() < step.results().len() {
                let (made, declared) = (results.len(), step.results().len());
                return Err(step.error(format!("gives {made} results, not {declared}")).into());
            }
            results.iter().try_for_each(|items| require_length(step, items.len()))?;
            self.frame.extend(step.results().iter().copied().zip(results.into_iter().map(Ok)));
        }
        Ok(vec![])
    }

    /// Runs a named sequence in a frame of its own.
    pub fn sequence(&mut self, callee: Step<'a>, arguments: Vec<Items>, suppress: bool) -> Outcome {
        let body = callee.body()?;
        let outer = std::mem::take(&mut self.frame);
        let outcome = self.block(callee, body, arguments, suppress);
        self.frame = outer;
        outcome
    }
}
