//! A module that is being scheduled. Every change to it is a step: one transaction, which is
//! verified and shown to the watchers, and on any error changes nothing.

use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::verbs::{self, Arg, Keeps, Manner};
use crate::diagnostic::{Error, Result, Span};
use crate::dialects::machine;
use crate::ir::{Edit, Mark, Module, Op, OpRef, UnitId};
use crate::pool;
use crate::target::Target;
use crate::transforms::freeze::Frozen;

/// A step that has changed the module, and can still be refused.
pub struct Step<'a> {
    pub name: &'a str,
    /// For a built-in verb, a map from its parameters to its arguments.
    pub args: &'a Arg,
    pub line: Option<&'a Span>,
    pub time: Duration,
    pub before: &'a Module,
    pub after: &'a Module,
    /// The units that it edited.
    pub changed: &'a [UnitId],
}

impl Step<'_> {
    /// The name of the step that takes earlier ones back.
    pub const UNDO: &'static str = "undo";
}

/// Sees each step: `--check` and `--report` are watchers. An error undoes the step.
pub type Watcher = Rc<dyn Fn(&Step) -> Result<()>>;

/// The ops that one step erased, to tell the user of a stale handle what happened.
#[derive(Clone)]
struct Removal {
    verb: String,
    line: Option<Span>,
    ops: Vec<(UnitId, Vec<Op>)>,
}

/// Only its watchers tie it to a thread.
pub struct Payload<Watchers = Vec<Watcher>> {
    pub module: Module,
    pub target: Arc<Target>,
    pub watchers: Watchers,
    /// The parameters that have become constants since it was parsed, in that order.
    pub frozen: Vec<Frozen>,
    /// The most ops that one function may have made, counting those erased since.
    pub op_limit: usize,
    /// Whether the caller verifies the module in the end, so that no step need be.
    pub(super) is_verified_later: bool,
    /// The script line that is running, for steps taken through a handle.
    pub(super) line: Option<Span>,
    /// What a watcher refused a step for. No script may catch that.
    pub(crate) veto: Option<Error>,
    in_step: bool,
    removals: Vec<Removal>,
    /// The least that any step has kept, undone ones too. `None` until one changes something.
    kept: Option<Keeps>,
}

impl<Watchers> Payload<Watchers> {
    pub fn with_watchers<Others>(self, watchers: Others) -> Payload<Others> {
        Payload {
            module: self.module,
            target: self.target,
            watchers,
            frozen: self.frozen,
            op_limit: self.op_limit,
            is_verified_later: self.is_verified_later,
            line: self.line,
            veto: self.veto,
            in_step: self.in_step,
            removals: self.removals,
            kept: self.kept,
        }
    }
}

impl Payload {
    pub fn new(module: Module, target: Arc<Target>) -> Self {
        Self {
            module,
            target,
            watchers: vec![],
            frozen: vec![],
            op_limit: usize::MAX,
            is_verified_later: false,
            line: None,
            veto: None,
            in_step: false,
            removals: vec![],
            kept: None,
        }
    }

    /// A copy with the same history, and no watchers.
    pub fn fork(&self) -> Self {
        Self {
            removals: self.removals.clone(),
            kept: self.kept(),
            frozen: self.frozen.clone(),
            ..Self::new(self.module.clone(), self.target.clone())
        }
    }

    /// What all the steps so far have kept of the module as it was parsed, if any has changed it.
    pub fn kept(&self) -> Option<Keeps> {
        // Only a pattern's callback can ask in the middle of a step.
        self.kept.into_iter().chain(self.in_step.then_some(Keeps::Signature)).min()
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
        let (is_verified, keeps) =
            (verb.verifies_itself() || self.is_verified_later, verb.keeps_with(&args));
        let mut open = OpenStep { is_verified, keeps, ..self.open_step(name, line)? };
        if !self.watchers.is_empty() {
            open.args = verb.by_name(args.clone());
        }
        let is_direct = line.is_none_or(|line| !super::engine::is_built_in(&line.source));
        let manner = Manner { is_direct, verifies: !self.is_verified_later };
        let outcome = verb.apply(&mut self.module, &ops, args, &self.target, manner);
        self.close_step(open, outcome)
    }

    /// Starts a step that nothing vouches for. It may call back into the script.
    pub(super) fn open_step<'a>(
        &mut self,
        name: &'a str,
        line: Option<&'a Span>,
    ) -> Result<OpenStep<'a>> {
        if std::mem::replace(&mut self.in_step, true) {
            let error = Error::new(format!("a pattern cannot apply `{name}`")).fault();
            return Err(error.help("build ops with `b.create`, and return the replacement"));
        }
        let span = tracing::info_span!("verb", name = %name, at = line.map(tracing::field::debug));
        let before = (!self.watchers.is_empty()).then(|| self.module.clone());
        self.module.begin();
        Ok(OpenStep {
            name,
            line,
            args: Arg::Nothing,
            before,
            is_verified: false,
            keeps: Keeps::Signature,
            start: Instant::now(),
            _span: span.entered(),
        })
    }

    pub(super) fn close_step<T>(&mut self, open: OpenStep, outcome: Result<T>) -> Result<T> {
        self.in_step = false;
        let outcome = outcome.and_then(|value| self.accept(&open).map(|()| value));
        match outcome {
            Ok(_) => self.module.commit(),
            Err(_) => self.module.rollback(),
        }
        outcome.map_err(|error| blame(error.context(open.name), open.line))
    }

    /// The units that the innermost transaction has changed.
    pub fn edited(&self) -> Vec<(UnitId, Mark)> {
        let mut touched = self.module.touched();
        touched.retain(|&(unit, mark)| !self.module.unit(unit).edits_since(mark).is_empty());
        touched
    }

    fn accept(&mut self, open: &OpenStep) -> Result<()> {
        let (module, limit, is_verified) = (&self.module, self.op_limit, open.is_verified);
        let (name, touched) = (open.name, self.edited());
        let inspect = |&(unit, mark): &(UnitId, Mark)| {
            let ir = module.unit(unit);
            if machine::is_finished(ir) && !verbs::may_follow_finishing(name) {
                return Err(ir
                    .error(ir.root(), "this function is finished")
                    .help("apply the verb earlier"));
            }
            if !is_verified {
                verbs::verify_edits(ir, mark)?;
            }
            if ir.op_count() > limit {
                return Err(Error::new(format!("a function would pass the limit of {limit} ops")));
            }
            let erased = |edit: &Edit| if let Edit::Erased(op) = *edit { Some(op) } else { None };
            Ok((unit, ir.edits_since(mark).iter().filter_map(erased).collect()))
        };
        let ops = pool::map(&touched, inspect).into_iter().collect::<Result<_>>()?;
        if let Some(before) = &open.before {
            let changed: Vec<UnitId> = touched.iter().map(|&(unit, _)| unit).collect();
            let (line, time) = (open.line, open.start.elapsed());
            let step = Step {
                name,
                args: &open.args,
                line,
                time,
                before,
                after: module,
                changed: &changed,
            };
            if let Err(error) = self.watchers.iter().try_for_each(|watch| watch(&step)) {
                self.veto = Some(blame(error.clone().context(name), line));
                return Err(error);
            }
        }
        self.kept = self.kept.into_iter().chain((!touched.is_empty()).then_some(open.keeps)).min();
        self.removals.push(Removal { verb: open.name.into(), line: open.line.cloned(), ops });
        Ok(())
    }

    /// Closes a transaction that spans several steps. Watchers see undoing it as one more.
    pub fn close(&mut self, keep: bool) {
        if keep {
            return self.module.commit();
        }
        let is_seen = !self.watchers.is_empty() && !self.edited().is_empty();
        let before = is_seen.then(|| self.module.clone());
        self.module.rollback();
        if let Some(before) = &before {
            let (line, after) = (self.line.as_ref(), &self.module);
            let step = Step {
                name: Step::UNDO,
                args: &Arg::Nothing,
                line,
                time: Duration::ZERO,
                before,
                after,
                changed: &[],
            };
            // The module is back in a state that the watchers have accepted.
            self.watchers.iter().for_each(|watch| drop(watch(&step)));
        }
    }

    /// Says on the op that `refusal` points at, if there is one, that a step was tried in vain.
    pub(super) fn remark_on_refusal(&mut self, refusal: &Error) {
        let (module, mut places) = (&self.module, refusal.labels().iter().map(|(span, _)| span));
        let span = places.find(|span| Arc::ptr_eq(&span.source, module.outer().source()));
        let Some(span) = span.filter(|_| module.outer().is_listening()) else { return };
        // In the function's own list, it keeps its place among the op's other remarks.
        let location = span.range.start as u32;
        let starts_before =
            |&unit: &UnitId| module.unit(unit).location(module.root_of(unit).op) <= location;
        let unit = module.functions().into_iter().rfind(starts_before).unwrap_or(UnitId::OUTER);
        self.module.unit_mut(unit).missed_at(location, "tried", refusal);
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

    fn stale(&self, mut at: OpRef) -> Error {
        let ir = self.module.unit(at.unit);
        while let Some(&heir) = ir.heirs(at.op).first().filter(|_| ir.is_erased(at.op)) {
            at.op = heir;
        }
        self.gone("the op of this handle", at)
    }

    pub(super) fn gone(&self, what: &str, at: OpRef) -> Error {
        let name = self.module.unit(at.unit).name(at.op);
        let error = Error::new(format!("{what}, `{name}`, is gone"));
        let link = OpRef { unit: UnitId::OUTER, op: self.module.link(at.unit) };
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
    args: Arg,
    before: Option<Module>,
    is_verified: bool,
    keeps: Keeps,
    start: Instant,
    _span: tracing::span::EnteredSpan,
}

fn blame(error: Error, line: Option<&Span>) -> Error {
    match line {
        Some(line) => error.from_line(line.clone(), ""),
        None => error,
    }
}
