//! What a script wants for single ops, kept for a schedule that runs later, such as `auto`.

use rhai::Map;

use crate::diagnostic::{Error, Result, Span};
use crate::script::Handle;

/// Oldest first.
#[derive(Default)]
pub struct Plans(Vec<Given>);

struct Given {
    ops: Handle,
    fields: Map,
    line: Option<Span>,
    is_read: bool,
}

impl Given {
    fn is_for(&self, op: &Handle) -> bool {
        self.ops.live().iter().any(|own| own == *op)
    }

    fn blame(&self, error: Error) -> Error {
        self.line.iter().cloned().fold(error, |error, line| error.at(line, ""))
    }
}

impl Plans {
    pub fn add(&mut self, ops: Handle, fields: Map, line: Option<Span>) {
        self.0.push(Given { is_read: ops.is_empty(), ops, fields, line });
    }

    /// All fields given to the ops that `op` now stands for. A later one wins.
    pub fn of(&mut self, op: &Handle) -> Map {
        let mut fields = Map::new();
        for given in self.0.iter_mut().filter(|given| given.is_for(op)) {
            given.is_read = true;
            fields.extend(given.fields.clone());
        }
        fields
    }

    /// The refusal to follow the plans for `op`, at the lines that gave them.
    pub fn refusal(&self, op: &Handle, reason: &str) -> Error {
        let error = Error::new(format!("this plan cannot be followed: {reason}"));
        self.0
            .iter()
            .filter(|given| given.is_for(op))
            .fold(error, |error, given| given.blame(error))
    }

    /// A plan that no schedule has asked for would be ignored without a word.
    pub fn require_all_read(&self) -> Result<()> {
        let Some(unread) = self.0.iter().find(|given| !given.is_read) else { return Ok(()) };
        let error = Error::new("no schedule has used this plan")
            .help("`import \"auto\";` must come after it, and a loop has no plan")
            .help(
                "an op that is fused into another's loops follows that one's plan: see `--explain`",
            );
        Err(unread.blame(error))
    }
}
