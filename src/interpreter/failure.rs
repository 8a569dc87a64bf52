//! Why a run stopped early.

use std::num::NonZeroU32;
use std::sync::Arc;

use crate::diagnostic::{Error, Source, Span};
use crate::ir::{Ir, Op};

/// Where an op stands in the payload's text. It is small enough to keep for every scalar.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Site(NonZeroU32);

impl Site {
    pub fn of(ir: &Ir, op: Op) -> Self {
        Self(NonZeroU32::MIN.saturating_add(ir.location(op)))
    }

    pub fn span(self, source: &Arc<Source>) -> Span {
        source.word_at(self.0.get() as usize - 1)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// The program has no meaning on this input.
    Undefined,
    /// It needs more steps, memory or calls than the options allow.
    Limit,
    /// It uses something that the interpreter cannot run.
    Unsupported,
}

#[derive(Clone)]
pub struct Failure {
    pub cause: Cause,
    pub error: Error,
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        failure.error
    }
}

/// A failure on its way up from the op that found it.
#[derive(Clone)]
pub struct Stop(Box<Details>);

#[derive(Clone)]
struct Details {
    cause: Cause,
    /// Until there is a `place`, it completes "`memref.load` ...".
    message: String,
    place: Option<Site>,
    notes: Vec<(Site, &'static str)>,
}

pub type Run<T = ()> = Result<T, Stop>;

impl Stop {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(Box::new(Details { cause, message: message.into(), place: None, notes: vec![] }))
    }

    pub fn undefined(message: impl Into<String>) -> Self {
        Self::new(Cause::Undefined, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(Cause::Unsupported, message)
    }

    /// For an op that cannot go on without a value that has been undefined since `origin`.
    #[cold]
    pub fn depends_on(origin: Site) -> Self {
        Self::undefined("depends on an undefined value").note(origin, "the value comes from here")
    }

    /// Adds a further place, unless there are plenty.
    pub fn note(mut self, site: Site, label: &'static str) -> Self {
        if self.0.notes.len() < 3 && !self.0.notes.contains(&(site, label)) {
            self.0.notes.push((site, label));
        }
        self
    }

    /// Blames the op called `name` at `site`, unless one inside it has been blamed.
    #[cold]
    pub fn at(mut self, name: &str, site: Site) -> Self {
        if self.0.place.is_none() {
            self.0.place = Some(site);
            self.0.message = format!("`{name}` {}", self.0.message);
        }
        self
    }

    pub fn is_placed(&self) -> bool {
        self.0.place.is_some()
    }

    pub fn into_failure(self, source: &Arc<Source>) -> Failure {
        let Details { cause, message, place, notes } = *self.0;
        let places = place.map(|site| (site, "")).into_iter().chain(notes);
        let error =
            places.fold(Error::new(message), |error, (site, label)| error.at(site.span(source), label));
        Failure { cause, error }
    }
}

/// Stops the run as undefined, with the formatted message, unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::interpreter::failure::Stop::undefined(format!($($message)+)));
        }
    };
}
pub(super) use ensure;
