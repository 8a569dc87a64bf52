//! Testing each verb of a script against the program before it.

use std::cell::{LazyCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use crate::check::{Checker, Options, WorkerId};
use crate::diagnostic::{Error, Result, Source, Span};
use crate::ir::{Edit, Module, UnitId};
use crate::script::verbs::Arg;
use crate::script::{Step, Watcher};

/// How many versions of a module are kept for tests that have been put off.
const MOST_POSTPONED: usize = 64;

/// The state of `--check` for one run of a script.
#[derive(Default)]
pub struct Checks {
    /// Each module is known by its text.
    modules: RefCell<Vec<(Arc<Source>, ModuleChecks)>>,
}

struct ModuleChecks {
    checker: Checker,
    /// The steps that changed functions too costly to run after each, oldest first.
    postponed: Vec<Version>,
    /// For each such function, the module before the first of them.
    waiting: BTreeMap<UnitId, Rc<Module>>,
    /// What came to light when they were tested.
    difference: Option<Error>,
    untested: Vec<Error>,
}

/// A module after a step.
struct Version {
    name: String,
    line: Option<Span>,
    module: Module,
    untried: Vec<UnitId>,
}

impl Checks {
    pub fn watcher(self: &Rc<Self>, vscale: u32) -> Watcher {
        let checks = self.clone();
        Rc::new(move |step: &Step| {
            let (mut modules, source) = (checks.modules.borrow_mut(), step.after.outer().source());
            let known = modules.iter().position(|(other, _)| Arc::ptr_eq(other, source));
            let position = known.unwrap_or_else(|| {
                modules.push((source.clone(), ModuleChecks::new(vscale)));
                modules.len() - 1
            });
            modules[position].1.watch(step)
        })
    }

    /// Runs the tests that were put off. A function that could not be exercised is no pass.
    pub fn verdict(&self) -> Result<()> {
        let (mut difference, mut untested) = (None, vec![]);
        for (_, module) in self.modules.borrow_mut().iter_mut() {
            module.catch_up();
            difference = difference.or(module.difference.take());
            untested.append(&mut module.untested);
        }
        difference.map_or_else(|| require_tested(untested), Err)
    }
}

impl ModuleChecks {
    fn new(vscale: u32) -> Self {
        let checker = Checker::new(Options { vscale: vscale.into(), ..Options::default() });
        Self {
            checker,
            postponed: vec![],
            waiting: BTreeMap::new(),
            difference: None,
            untested: vec![],
        }
    }

    fn watch(&mut self, step: &Step) -> Result<()> {
        if step.name == Step::UNDO {
            self.checker.rewind();
            self.postpone(step, self.waiting.keys().copied().collect());
            return Ok(());
        }
        // No call fits both versions of a function whose arguments have moved. Its callers test it.
        let (resigned, others): (Vec<UnitId>, Vec<UnitId>) =
            step.changed.iter().partition(|&&unit| has_new_arguments(step, unit));
        if step.name == "distribute" && !step.args.field("ids").items().is_empty() {
            self.catch_up();
            return others.into_iter().try_for_each(|unit| self.test_workers(step, unit));
        }
        if !resigned.is_empty() {
            self.catch_up();
        }
        resigned.iter().for_each(|&unit| self.checker.forget(unit));
        let costly = self.checker.postpone(step.before, step.after, &others);
        let cheap: Vec<UnitId> = others.into_iter().filter(|unit| !costly.contains(unit)).collect();
        let report = self.checker.compare(step.before, step.after, &cheap)?;
        let is_exercised = !(costly.is_empty() && report.tested.is_empty());
        let mut untested = report.untested;
        if !resigned.is_empty() && !is_exercised && untested.is_empty() {
            untested.push(Error::new("the signature of a function changed, and nothing calls it"));
        }
        self.note_untested(untested, step.line);
        self.postpone(step, costly);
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

    fn postpone(&mut self, step: &Step, untried: Vec<UnitId>) {
        if untried.is_empty() {
            return;
        }
        let before = LazyCell::new(|| Rc::new(step.before.clone()));
        for &unit in &untried {
            self.waiting.entry(unit).or_insert_with(|| Rc::clone(&before));
        }
        let (name, line, module) = (step.name.into(), step.line.cloned(), step.after.clone());
        self.postponed.push(Version { name, line, module, untried });
        if self.postponed.len() == MOST_POSTPONED {
            self.catch_up();
        }
    }

    /// Tests the last version of each function that waits. If it differs, bisection finds the step.
    fn catch_up(&mut self) {
        let postponed = std::mem::take(&mut self.postponed);
        for (unit, sound) in std::mem::take(&mut self.waiting) {
            let versions: Vec<_> =
                postponed.iter().filter(|it| it.untried.contains(&unit)).collect();
            let Some((&last, earlier)) = versions.split_last() else { continue };
            let mut test = |it: &Version| self.checker.compare(&sound, &it.module, &[unit]);
            let mut wrong = match test(last) {
                Ok(report) => {
                    self.note_untested(report.untested, last.line.as_ref());
                    continue;
                }
                Err(error) => (last, error),
            };
            let mut suspects = earlier;
            while let Some(&middle) = suspects.get(suspects.len() / 2) {
                match test(middle) {
                    Ok(_) => suspects = &suspects[suspects.len() / 2 + 1..],
                    Err(error) => {
                        (wrong, suspects) = ((middle, error), &suspects[..suspects.len() / 2])
                    }
                }
            }
            let (Version { name, line, .. }, error) = wrong;
            let at_line = |error: Error, line: &Span| error.from_line(line.clone(), "");
            self.difference.get_or_insert(line.iter().fold(error.context(name), at_line));
        }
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
