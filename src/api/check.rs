//! Testing each verb of a script against the program before it.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use crate::check::{Checker, Options, WorkerId};
use crate::diagnostic::{Error, Result, Span};
use crate::dialects::func;
use crate::ir::{Edit, Module, UnitId};
use crate::script::verbs::Arg;
use crate::script::{Step, Watcher};
use crate::target::Target;

/// How many versions of a module are kept, to find the step that a late test faults.
const MOST_VERSIONS: usize = 128;

/// The state of `--check` for one run of a script.
pub struct Checks {
    target: Target,
    modules: RefCell<Vec<ModuleChecks>>,
}

struct ModuleChecks {
    checker: Checker,
    /// The module when it was last tested thoroughly, or first seen.
    start: Module,
    /// The module now, unless that has been tested thoroughly.
    latest: Option<Version>,
    /// Every `stride`-th of the versions between them, oldest first.
    history: Vec<Version>,
    stride: usize,
    steps: usize,
    /// The functions that those steps changed.
    changed: BTreeSet<UnitId>,
    /// What came to light in a thorough test.
    difference: Option<Error>,
    untested: Vec<Error>,
}

/// A module after a step, or with no name before any.
struct Version {
    name: Option<String>,
    line: Option<Span>,
    module: Module,
}

impl Checks {
    pub fn new(payload: &Module, target: &Target) -> Rc<Self> {
        let modules = RefCell::new(vec![ModuleChecks::new(payload, target)]);
        Rc::new(Self { target: target.clone(), modules })
    }

    pub fn watcher(self: Rc<Self>) -> Watcher {
        Rc::new(move |step: &Step| {
            // Each module is known by its text.
            let (mut modules, source) = (self.modules.borrow_mut(), step.after.outer().source());
            let known =
                modules.iter().position(|it| Arc::ptr_eq(it.start.outer().source(), source));
            let position = known.unwrap_or_else(|| {
                modules.push(ModuleChecks::new(step.before, &self.target));
                modules.len() - 1
            });
            modules[position].watch(step)
        })
    }

    /// Tests what the steps have come to. A function that could not be exercised is no pass.
    pub fn verdict(&self) -> Result<()> {
        let (mut difference, mut untested) = (None, vec![]);
        for module in self.modules.borrow_mut().iter_mut() {
            module.catch_up();
            difference = difference.or(module.difference.take());
            untested.append(&mut module.untested);
        }
        difference.map_or_else(|| require_tested(untested), Err)
    }
}

impl ModuleChecks {
    fn new(module: &Module, target: &Target) -> Self {
        Self {
            checker: Checker::new(Options { target: target.clone(), ..Options::default() }),
            start: module.clone(),
            latest: Some(Version { name: None, line: None, module: module.clone() }),
            history: vec![],
            stride: 1,
            steps: 0,
            changed: BTreeSet::new(),
            difference: None,
            untested: vec![],
        }
    }

    fn watch(&mut self, step: &Step) -> Result<()> {
        if step.name == Step::UNDO {
            self.checker.rewind();
            self.record(step, &[]);
            return Ok(());
        }
        // No call fits both versions of a function whose arguments have moved. Its callers test it.
        let (resigned, others): (Vec<UnitId>, Vec<UnitId>) =
            step.changed.iter().partition(|&&unit| has_new_arguments(step, unit));
        let has_workers = step.name == "distribute" && !step.args.field("ids").items().is_empty();
        if has_workers || !resigned.is_empty() {
            self.catch_up();
            self.start = step.after.clone();
        }
        if has_workers {
            others.iter().try_for_each(|&unit| self.test_workers(step, unit))?;
            self.record(step, &[]);
            return Ok(());
        }
        resigned.iter().for_each(|&unit| self.checker.forget(unit));
        self.checker.admit(step.after, step.changed);
        let cheap = self.checker.cheap(step.before, &others);
        let report = self.checker.compare(step.before, step.after, &cheap)?;
        let is_exercised = cheap.len() < others.len() || !report.tested.is_empty();
        let mut untested = report.untested;
        if !resigned.is_empty() && !is_exercised && untested.is_empty() {
            untested.push(Error::new("the signature of a function changed, and nothing calls it"));
        }
        self.note_untested(untested, step.line);
        self.record(step, &others);
        Ok(())
    }

    /// Tests a function that `distribute` has made the share of the worker with given ids.
    fn test_workers(&mut self, step: &Step, unit: UnitId) -> Result<()> {
        let are_free = self.adopt_worker_ids(step, unit).is_some();
        let untested = match self.checker.compare(step.before, step.after, &[unit]) {
            Ok(report) => report.untested,
            Err(difference) if are_free => return Err(difference),
            Err(_) => {
                self.checker.forget(unit);
                let error = Error::new("the other workers of `distribute` cannot be run");
                vec![
                    error.help("the ids must be arguments that the function uses for nothing else"),
                ]
            }
        };
        self.note_untested(untested, step.line);
        Ok(())
    }

    /// `None` unless each id is an argument that was unused, or that has the same job already.
    fn adopt_worker_ids(&mut self, step: &Step, unit: UnitId) -> Option<()> {
        let (ir, known) = (step.before.unit(unit), self.checker.worker_ids(unit));
        let ids = step.args.field("ids").items();
        let mut counts = step.args.field("counts").items().to_vec();
        if counts.len() != ids.len() {
            counts.retain(|count| *count != Arg::Int(1));
        }
        let mut new: Vec<WorkerId> = vec![];
        for pair in ids.iter().zip(&counts).filter(|(_, count)| **count != Arg::Int(1)) {
            let (&Arg::Value(_, value), &Arg::Int(count)) = pair else { return None };
            let position = ir.arguments(ir.body(ir.root())).iter().position(|&it| it == value)?;
            let id = WorkerId { position, count };
            let is_free = ir.uses(value).is_empty() || known.contains(&id);
            (is_free && new.iter().all(|other| other.position != position)).then_some(())?;
            new.push(id);
        }
        known.retain(|old| new.iter().all(|id| id.position != old.position));
        known.extend(new);
        Some(())
    }

    fn record(&mut self, step: &Step, changed: &[UnitId]) {
        if step.changed.is_empty() && step.name != Step::UNDO {
            return;
        }
        self.changed.extend(changed);
        let (name, line) = (Some(step.name.into()), step.line.cloned());
        let earlier = self.latest.replace(Version { name, line, module: step.after.clone() });
        self.history.extend(earlier.filter(|_| self.steps.is_multiple_of(self.stride)));
        self.steps += 1;
        if self.history.len() == MOST_VERSIONS {
            self.history = std::mem::take(&mut self.history).into_iter().step_by(2).collect();
            self.stride *= 2;
        }
    }

    /// Tests the latest version thoroughly: the functions that have changed, and those that would ship.
    fn catch_up(&mut self) {
        let Some(last) = self.latest.take() else { return };
        let (history, changed) =
            (std::mem::take(&mut self.history), std::mem::take(&mut self.changed));
        let is_exact = std::mem::replace(&mut self.stride, 1) == 1;
        self.steps = 0;
        let public = func::definitions(&last.module)
            .filter(|(unit, it)| it.is_public(last.module.unit(*unit)));
        let others: Vec<UnitId> =
            public.map(|it| it.0).filter(|unit| !changed.contains(unit)).collect();
        let mut test =
            |units: &[UnitId]| self.checker.compare_thoroughly(&self.start, &last.module, units);
        match test(&Vec::from_iter(changed)).and_then(|report| test(&others).map(|_| report)) {
            Ok(report) => self.note_untested(report.untested, last.line.as_ref()),
            Err(error) => {
                let error = self.blame(&history, (&last, error), is_exact);
                self.difference.get_or_insert(error);
            }
        }
        self.start = last.module;
    }

    /// Finds by bisection the first version that is `wrong`, and puts its step into the error.
    fn blame<'a>(
        &self,
        mut suspects: &'a [Version],
        mut wrong: (&'a Version, Error),
        is_exact: bool,
    ) -> Error {
        while let Some(middle) = suspects.get(suspects.len() / 2) {
            match self.checker.reproduce(&middle.module) {
                None => suspects = &suspects[suspects.len() / 2 + 1..],
                Some(error) => {
                    (wrong, suspects) = ((middle, error), &suspects[..suspects.len() / 2])
                }
            }
        }
        let (Version { name, line, .. }, error) = wrong;
        let Some(name) = name else {
            return error
                .context("with no script")
                .help("this is a fault of lowering or code generation")
                .internal();
        };
        let label = if is_exact { "" } else { "here, or a few steps before" };
        line.iter().fold(error.context(name), |error, line| error.from_line(line.clone(), label))
    }

    fn note_untested(&mut self, reasons: Vec<Error>, line: Option<&Span>) {
        for reason in reasons {
            if self.untested.iter().all(|earlier| earlier.message() != reason.message()) {
                let at_line = |reason: Error, line: &Span| reason.at(line.clone(), "changed here");
                self.untested.push(line.into_iter().fold(reason, at_line));
            }
        }
    }
}

fn has_new_arguments(step: &Step, unit: UnitId) -> bool {
    let ir = step.after.unit(unit);
    let is_entry = |block| ir.block_owner(block) == Some(ir.root()) && ir.body(ir.root()) == block;
    let marks = step
        .after
        .touched()
        .into_iter()
        .filter(|&(touched, _)| touched == unit && unit != UnitId::OUTER);
    marks
        .flat_map(|(_, mark)| ir.edits_since(mark))
        .any(|edit| matches!(*edit, Edit::Arguments(block, _) if is_entry(block)))
}

pub fn require_tested(untested: Vec<Error>) -> Result<()> {
    let mut reasons = untested.into_iter();
    let Some(first) = reasons.next() else { return Ok(()) };
    let first = first.context("not checked");
    Err(reasons
        .fold(first, |error, other| error.help(format!("also not checked: {}", other.message()))))
}
