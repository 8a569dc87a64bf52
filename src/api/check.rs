//! Testing each verb of a script against the program before it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::check::{Checker, Options};
use crate::diagnostic::{Error, Result, Source};
use crate::ir::{Edit, UnitId};
use crate::script::{Step, Watcher};

/// The state of `--check` for one run of a script.
#[derive(Default)]
pub struct Checks {
    /// One for each module, known by its text.
    checkers: RefCell<Vec<(Arc<Source>, Checker)>>,
    untested: RefCell<Vec<Error>>,
}

impl Checks {
    pub fn watcher(self: &Rc<Self>, vscale: u32) -> Watcher {
        let checks = self.clone();
        Rc::new(move |step: &Step| checks.compare(step, vscale))
    }

    fn compare(&self, step: &Step, vscale: u32) -> Result<()> {
        let (mut checkers, source) = (self.checkers.borrow_mut(), step.after.outer().source());
        let known = checkers.iter().position(|(other, _)| Arc::ptr_eq(other, source));
        let position = known.unwrap_or_else(|| {
            let options = Options { vscale: vscale.into(), ..Options::default() };
            checkers.push((source.clone(), Checker::new(options)));
            checkers.len() - 1
        });
        let checker = &mut checkers[position].1;
        // No call fits both versions of a function whose arguments have moved. Its callers test it.
        let (resigned, others): (Vec<UnitId>, Vec<UnitId>) =
            step.changed.iter().partition(|&&unit| has_new_arguments(step, unit));
        resigned.iter().for_each(|&unit| checker.forget(unit));
        let mut report = checker.compare(step.before, step.after, &others)?;
        if !resigned.is_empty() && report.tested.is_empty() && report.untested.is_empty() {
            report
                .untested
                .push(Error::new("the signature of a function changed, and nothing calls it"));
        }
        let mut untested = self.untested.borrow_mut();
        for reason in report.untested {
            if untested.iter().all(|earlier| earlier.message() != reason.message()) {
                untested.push(
                    step.line
                        .into_iter()
                        .fold(reason, |reason, line| reason.at(line.clone(), "changed here")),
                );
            }
        }
        Ok(())
    }

    /// A function that could not be exercised is no pass.
    pub fn verdict(&self) -> Result<()> {
        require_tested(self.untested.take())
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
