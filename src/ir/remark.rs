//! What transforms and scripts say about their decisions, for `--explain`.
//!
//! An arena keeps remarks only while someone listens, and only then are their texts built. They
//! are part of its transactions: those of a change that is undone go with it.

use super::{Ir, Op};
use crate::diagnostic::Error;

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Remark {
    /// The [location](Ir::location) of the op that it is about.
    pub location: u32,
    /// Whether it says why something was not done.
    pub is_missed: bool,
    pub text: String,
    /// What the user could try.
    pub advice: Vec<String>,
}

impl Ir {
    /// Keeps remarks from now on.
    pub fn listen(&mut self) {
        self.remarks.get_or_insert_default();
    }

    pub fn is_listening(&self) -> bool {
        self.remarks.is_some()
    }

    /// Those kept so far, oldest first.
    pub fn remarks(&self) -> &[Remark] {
        self.remarks.as_deref().unwrap_or_default()
    }

    /// Says what was decided for `op`, which may be erased.
    pub fn remark(&mut self, op: impl Into<Op>, text: impl FnOnce() -> String) {
        self.add_remark(self.location(op), false, || (text(), vec![]));
    }

    /// Says what was not done for `op`, and why.
    pub fn missed(&mut self, op: impl Into<Op>, text: impl FnOnce() -> String) {
        self.add_remark(self.location(op), true, || (text(), vec![]));
    }

    /// Says that `refusal` led to `outcome`, such as "stays scalar", and passes on its advice.
    pub fn missed_because(&mut self, op: impl Into<Op>, outcome: &str, refusal: &Error) {
        self.missed_at(self.location(op), outcome, refusal);
    }

    /// The same for the op of the text at `location`.
    pub fn missed_at(&mut self, location: u32, outcome: &str, refusal: &Error) {
        let text = || (format!("{outcome}: {}", refusal.message()), refusal.advice().to_vec());
        self.add_remark(location, true, text);
    }

    fn add_remark(
        &mut self,
        location: u32,
        is_missed: bool,
        say: impl FnOnce() -> (String, Vec<String>),
    ) {
        if let Some(remarks) = &mut self.remarks {
            let (text, advice) = say();
            remarks.push(Remark { location, is_missed, text, advice });
        }
    }
}
