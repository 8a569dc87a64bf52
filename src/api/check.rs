//! Testing each verb of a script against the program before it.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use crate::check::{Checker, Options};
use crate::diagnostic::{Error, Result, Source};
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
        let report = checkers[position].1.compare(step.before, step.after, step.changed)?;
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

pub fn require_tested(untested: Vec<Error>) -> Result<()> {
    let mut reasons = untested.into_iter();
    let Some(first) = reasons.next() else { return Ok(()) };
    let first = first.context("not checked");
    Err(reasons
        .fold(first, |error, other| error.help(format!("also not checked: {}", other.message()))))
}
