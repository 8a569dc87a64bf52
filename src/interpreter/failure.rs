//! Why a run stopped early.

use std::num::NonZeroU32;
use std::sync::Arc;

use crate::diagnostic::{Error, Source, Span};
use crate::ir::{DYNAMIC, Ir, Op};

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

/// The numbers behind a failure, for a caller that is looking for sizes that fit.
#[derive(Clone, Copy, Debug)]
pub enum Clash {
    Unequal(i64, i64),
    Outside { index: i64, size: i64 },
}

impl Clash {
    /// The first pair that differs.
    pub fn between<'a>(
        a: impl IntoIterator<Item = &'a i64>,
        b: impl IntoIterator<Item = &'a i64>,
    ) -> Option<Self> {
        let mut pairs = a.into_iter().zip(b).filter(|(a, b)| a != b && **a != DYNAMIC);
        pairs.next().map(|(&a, &b)| Self::Unequal(a, b))
    }

    /// The first index that is not within its size.
    pub fn outside(indices: &[i64], sizes: &[i64]) -> Option<Self> {
        let mut pairs =
            indices.iter().zip(sizes).filter(|&(index, &size)| !(0..size).contains(index));
        pairs.next().map(|(&index, &size)| Self::Outside { index, size })
    }
}

#[derive(Clone)]
pub struct Failure {
    pub cause: Cause,
    pub error: Error,
    pub clash: Option<Clash>,
    /// How many were taken before it.
    pub steps: u64,
}

impl Failure {
    pub fn new(cause: Cause, error: Error) -> Self {
        Self { cause, error, clash: None, steps: 0 }
    }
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
    clash: Option<Clash>,
}

pub type Run<T = ()> = Result<T, Stop>;

impl Stop {
    #[cold]
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            cause,
            message: message.into(),
            place: None,
            notes: vec![],
            clash: None,
        }))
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

    pub fn with(mut self, clash: impl Into<Option<Clash>>) -> Self {
        self.0.clash = clash.into();
        self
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

    pub fn into_failure(self, source: &Arc<Source>, steps: u64) -> Failure {
        let Details { cause, message, place, notes, clash } = *self.0;
        let places = place.map(|site| (site, "")).into_iter().chain(notes);
        let error = places
            .fold(Error::new(message), |error, (site, label)| error.at(site.span(source), label));
        Failure { cause, error, clash, steps }
    }
}

/// Stops the run as undefined, with the formatted message, unless the condition holds.
/// A [`Clash`] may follow the condition, after `=>`.
macro_rules! ensure {
    ($condition:expr => $clash:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::interpreter::failure::Stop::undefined(format!($($message)+)).with($clash));
        }
    };
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err($crate::interpreter::failure::Stop::undefined(format!($($message)+)));
        }
    };
}
pub(super) use ensure;
