//! Schedules in MLIR's `transform` dialect: running them, and converting them to Rhai.
//!
//! A step that changes the payload is a [`Plan`] of verb calls. The other steps find ops or steer
//! the run, and follow MLIR's rules for handles and failures.

mod affine;
mod boundaries;
mod calls;
mod cleanups;
mod control;
mod convert;
mod follow;
mod machine;
mod navigate;
mod options;
mod plan;
mod predicates;
mod queries;
mod reference;
mod rhai;
mod schedule;
mod step;
mod tune;

use self::machine::{Failure, Item, Machine};
use self::plan::Plan;
pub use self::reference::page as reference;
use self::schedule::Schedule;
use self::step::Step;
use super::Payload;
use super::engine::Settings;
use crate::diagnostic::Result;
use crate::ir::{Module, Traits};

enum Meaning<'a> {
    /// It ends a block, and yields its operands.
    End,
    Control(control::Control),
    Query(navigate::Query),
    Calls(Plan<'a>),
}

fn lookup<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|row| row.0 == name).map(|row| row.1)
}

fn meaning<'a>(step: Step<'a>, schedule: &Schedule) -> Result<Meaning<'a>> {
    let name = step.name();
    if step.ir.has(step.op, Traits::TERMINATOR) {
        return Ok(Meaning::End);
    }
    let planned = |table, consumes| {
        let mut plan = Plan::new(step, consumes, schedule.defers_lowering);
        let results = lookup::<calls::Planner>(table, name)?(&mut plan);
        Some(results.map(|results| Meaning::Calls(Plan { results, ..plan })))
    };
    let query = || lookup(navigate::STEPS, name).or_else(|| lookup(predicates::STEPS, name));
    (lookup(control::STEPS, name)
        .map(Meaning::Control)
        .or_else(|| query().map(Meaning::Query))
        .map(Ok))
    .or_else(|| planned(calls::CONSUMING, true).or_else(|| planned(calls::IN_PLACE, false)))
    .unwrap_or_else(|| Err(step.unsupported()))
}

/// The steps and the sets of patterns that can be run, by their names less `transform.`.
pub fn supported() -> impl Iterator<Item = String> {
    let queries = navigate::STEPS.iter().chain(predicates::STEPS).map(|row| row.0);
    let calls = calls::CONSUMING.iter().chain(calls::IN_PLACE).map(|row| row.0);
    let steps = control::STEPS.iter().map(|row| row.0).chain(queries).chain(calls);
    steps
        .map(String::from)
        .chain(cleanups::SETS.iter().map(|row| format!("apply_patterns.{}", row.0)))
}

/// Applies `schedule`, or else the schedule that the payload holds, which is then taken out of it.
/// Sequences that it only declares come from `libraries`. If it fails, nothing has changed.
pub fn run(
    payload: &mut Payload,
    schedule: Option<&Module>,
    libraries: &[Module],
    settings: &Settings,
) -> Result<()> {
    let own = schedule.unwrap_or(&payload.module).outer().clone();
    let sequences = Schedule::new(&own, libraries)?;
    tune::require_all_known(&sequences, &settings.definitions)?;
    payload.module.begin();
    if schedule.is_none() {
        schedule::remove_from(&mut payload.module);
    }
    let outcome = run_entry(payload, &sequences, settings);
    payload.close(outcome.is_ok());
    outcome
}

fn run_entry(payload: &mut Payload, schedule: &Schedule, settings: &Settings) -> Result<()> {
    let root = vec![vec![Item::Op(payload.module.root())]];
    let frame = Default::default();
    let mut machine = Machine {
        payload,
        schedule,
        settings,
        noted: vec![],
        frame,
        left_undone: None,
        is_pipeline: false,
        steps: 0,
    };
    machine.payload.module.begin();
    let outcome = machine.sequence(schedule.entry, root, schedule.entry.suppresses());
    let did_nothing = !machine.is_pipeline && machine.payload.edited().is_empty();
    let undone = machine.left_undone.filter(|_| did_nothing);
    payload.close(true);
    outcome.map_err(|(Failure::Silenceable(error) | Failure::Definite(error))| error)?;
    undone.map_or(Ok(()), Err)
}

/// A Rhai script that does what `schedule` does.
pub fn convert(schedule: &Module, libraries: &[Module]) -> Result<String> {
    convert::script(&Schedule::new(schedule.outer(), libraries)?)
}
