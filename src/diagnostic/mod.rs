//! Errors that point at source text, and what that text calls an op.

mod origin;
mod source;

use std::collections::BTreeSet;
use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

pub use self::origin::Origin;
pub use self::source::{Source, Span};

/// The result of anything that can refuse.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Whose problem an [`Error`] is. A script's `attempt` and `try` catch only a refusal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// This cannot be done to this payload. Another step may work, or this one on another payload.
    Refusal,
    /// The script is wrong whatever the payload, as with a misspelt parameter.
    Fault,
    /// A bug in lanecraft, such as a verb that made invalid IR.
    Internal,
}

/// Why something was refused, where, and what to try. `Display` shows the source lines.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: Kind,
    message: String,
    labels: Vec<(Span, String)>,
    help: Vec<String>,
}

impl Error {
    /// A [refusal](Kind::Refusal) with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self(Box::new(Details { kind: Kind::Refusal, message, labels: vec![], help: vec![] }))
    }

    /// Makes it a [fault of the script](Kind::Fault).
    pub fn fault(mut self) -> Self {
        self.0.kind = Kind::Fault;
        self
    }

    /// Makes it a [bug in lanecraft](Kind::Internal).
    pub fn internal(mut self) -> Self {
        self.0.kind = Kind::Internal;
        self
    }

    /// Whose problem it is.
    pub fn kind(&self) -> Kind {
        self.0.kind
    }

    /// The lines of advice.
    pub fn advice(&self) -> &[String] {
        &self.0.help
    }

    /// Adds a place, with a label that may be empty.
    pub fn at(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.labels.push((span, label.into()));
        self
    }

    /// Adds a place ahead of the others: the script line that led to a payload error.
    pub fn from_line(mut self, span: Span, label: impl Into<String>) -> Self {
        self.0.labels.insert(0, (span, label.into()));
        self
    }

    /// Drops the places that lie in `source`.
    pub fn without_places_in(mut self, source: &Source) -> Self {
        self.0.labels.retain(|(span, _)| !std::ptr::eq(&*span.source, source));
        self
    }

    /// Adds a line of advice.
    pub fn help(mut self, advice: impl Into<String>) -> Self {
        self.0.help.push(advice.into());
        self
    }

    /// Suggests the candidate nearest to a misspelt `name` if one is near, or else the few that
    /// have `name` as one of their words.
    pub fn suggest<'a>(self, name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        let candidates: BTreeSet<&str> = candidates.into_iter().collect();
        let distance = |candidate| strsim::damerau_levenshtein(name, candidate);
        let near = candidates.iter().filter(|it| distance(it) <= name.len().div_ceil(3));
        let has_word = |candidate: &&&str| candidate.split(['.', '_']).any(|word| word == name);
        let meant: Vec<String> = match near.min_by_key(|it| (distance(it), !it.starts_with(name))) {
            Some(nearest) => vec![format!("`{nearest}`")],
            None => candidates.iter().filter(has_word).map(|it| format!("`{it}`")).collect(),
        };
        match meant.len() {
            1..=3 => self.help(format!("did you mean {}?", meant.join(" or "))),
            _ => self,
        }
    }

    /// Puts `context` and a colon before the message.
    pub fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// The first line, without places.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The places, each with its label.
    pub fn labels(&self) -> &[(Span, String)] {
        &self.0.labels
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.0.message));
        for (index, (span, label)) in self.0.labels.iter().enumerate() {
            let kind = if index == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
            let label = (!label.is_empty()).then(|| label.clone());
            let label = label.or_else(|| Origin(span.clone()).caption());
            let mark = kind.span(span.range.clone()).label(label);
            let snippet = Snippet::source(&span.source.text).path(&span.source.name);
            group = group.element(snippet.annotation(mark));
        }
        let group = group.elements(self.0.help.iter().map(|advice| Level::HELP.message(advice)));
        let bug = Level::NOTE.message("this is a bug in lanecraft, not in your input");
        let group = group.elements((self.0.kind == Kind::Internal).then_some(bug));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
