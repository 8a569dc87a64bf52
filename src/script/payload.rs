//! A module that is being scheduled. Every change to it is a [`Payload::step`].

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::verbs::{self, Arg};
use crate::diagnostic::{Error, Result, Span};
use crate::ir::{Edit, Mark, Module, Op, OpRef, UnitId};
use crate::target::Target;

/// A step that has changed the module, and can still be refused.
pub struct Step<'a> {
    pub name: &'a str,
    pub line: Option<&'a Span>,
    pub time: Duration,
    pub before: &'a Module,
    pub after: &'a Module,
    /// The units that it edited.
    pub changed: &'a [UnitId],
}

/// Sees each step: `--check` and `--report` are watchers. An error undoes the step.
pub type Watcher = Rc<dyn Fn(&Step) -> Result<()>>;

/// The ops that one step erased, to tell the user of a stale handle what happened.
struct Removal {
    verb: String,
    line: Option<Span>,
    ops: Vec<(UnitId, Vec<Op>)>,
}

pub struct Payload {
    pub module: Module,
    pub target: Arc<Target>,
    pub watchers: Vec<Watcher>,
    removals: Vec<Removal>,
}

impl Payload {
    pub fn new(module: Module, target: Arc<Target>) -> Self {
        Self { module, target, watchers: vec![], removals: vec![] }
    }

    /// Applies the built-in verb `name` to `ops`, which may have been rewritten since they were
    /// found. `line` is the place in the script or schedule that asks for it.
    pub fn apply(
        &mut self,
        name: &str,
        ops: &[OpRef],
        mut args: Vec<Arg>,
        line: Option<&Span>,
    ) -> Result<Arg> {
        let mut prepare = || {
            for arg in &mut args {
                arg.visit_handles(&mut |ops| self.live(ops).map(|live| *ops = live))?;
            }
            Ok((verbs::named(name)?, self.live(ops)?))
        };
        let (verb, ops) = prepare().map_err(|error| blame(error, line))?;
        let target = self.target.clone();
        self.step(name, line, |module| verb.apply(module, &ops, args, &target))
    }

    /// Runs `change` as one transaction: what it touched is verified and shown to the watchers,
    /// and on any error nothing has changed.
    pub fn step<T>(
        &mut self,
        name: &str,
        line: Option<&Span>,
        change: impl FnOnce(&mut Module) -> Result<T>,
    ) -> Result<T> {
        let open = self.open_step(name, line);
        let outcome = change(&mut self.module);
        self.close_step(open, outcome)
    }

    /// The first half of [`step`](Self::step), for a change that calls back into the script.
    pub(super) fn open_step<'a>(&mut self, name: &'a str, line: Option<&'a Span>) -> OpenStep<'a> {
        let span = tracing::info_span!("verb", name = %name, at = line.map(tracing::field::debug));
        let before = (!self.watchers.is_empty()).then(|| self.module.clone());
        self.module.begin();
        OpenStep { name, line, before, start: Instant::now(), _span: span.entered() }
    }

    pub(super) fn close_step<T>(&mut self, open: OpenStep, outcome: Result<T>) -> Result<T> {
        let outcome = outcome.and_then(|value| self.accept(&open).map(|()| value));
        match outcome {
            Ok(_) => self.module.commit(),
            Err(_) => self.module.rollback(),
        }
        outcome.map_err(|error| blame(error.context(open.name), open.line))
    }

    fn accept(&mut self, open: &OpenStep) -> Result<()> {
        let module = &self.module;
        let mut touched = module.touched();
        touched.retain(|&(unit, mark)| !module.unit(unit).edits_since(mark).is_empty());
        let inspect = |&(unit, mark): &(UnitId, Mark)| {
            let ir = module.unit(unit);
            let erased = |edit: &Edit| if let Edit::Erased(op) = *edit { Some(op) } else { None };
            Ok((unit, ir.edits_since(mark).iter().filter_map(erased).collect()))
        };
        // One function is not worth starting the thread pool for.
        let inspected: Vec<Result<_>> = match touched.len() {
            0 | 1 => touched.iter().map(inspect).collect(),
            _ => touched.par_iter().map(inspect).collect(),
        };
        let ops = inspected.into_iter().collect::<Result<_>>()?;
        if let Some(before) = &open.before {
            let changed: Vec<UnitId> = touched.iter().map(|&(unit, _)| unit).collect();
            let (name, line, time) = (open.name, open.line, open.start.elapsed());
            let step = Step { name, line, time, before, after: module, changed: &changed };
            self.watchers.iter().try_for_each(|watch| watch(&step))?;
        }
        self.removals.push(Removal { verb: open.name.into(), line: open.line.cloned(), ops });
        Ok(())
    }

    /// The ops that now stand for `ops`. One that is gone is an error that shows what removed it.
    pub fn live(&self, ops: &[OpRef]) -> Result<Vec<OpRef>> {
        let mut live = Vec::with_capacity(ops.len());
        for &at in ops {
            let heirs = self.module.follow(at);
            if heirs.is_empty() {
                return Err(self.stale(at));
            }
            live.extend(heirs);
        }
        Ok(live)
    }

    fn stale(&self, at: OpRef) -> Error {
        let ir = self.module.unit(at.unit);
        let link = OpRef { unit: UnitId::OUTER, op: self.module.link(at.unit) };
        let error = Error::new(format!("this handle's `{}` is gone", ir.name(at.op)));
        let gone = if self.module.outer().is_erased(link.op) { link } else { at };
        let removed_it = |removal: &&Removal| {
            removal.ops.iter().any(|(unit, ops)| *unit == gone.unit && ops.contains(&gone.op))
        };
        match self.removals.iter().rfind(removed_it) {
            Some(Removal { verb, line: Some(line), .. }) => {
                error.at(line.clone(), format!("`{verb}` removed it here"))
            }
            Some(Removal { verb, .. }) => error.help(format!("`{verb}` removed it")),
            None => error.help("the step that made it has been undone"),
        }
        .help("use the handle that the verb returns, or match again")
    }
}

pub(super) struct OpenStep<'a> {
    name: &'a str,
    line: Option<&'a Span>,
    before: Option<Module>,
    start: Instant,
    _span: tracing::span::EnteredSpan,
}

fn blame(error: Error, line: Option<&Span>) -> Error {
    match line {
        Some(line) => error.from_line(line.clone(), ""),
        None => error,
    }
}
