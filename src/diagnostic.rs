//! Errors that point at source text.

use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// The result of anything that can refuse.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// A named text: a payload, a script or a schedule.
#[derive(Debug, Default)]
pub struct Source {
    /// What messages call it, usually its path.
    pub name: String,
    /// The whole text.
    pub text: String,
}

impl Source {
    /// Wraps `text`, less a leading byte-order mark.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Arc::new(Self { name: name.into(), text })
    }

    /// The span of the word that starts at byte `offset`.
    pub fn word_at(self: &Arc<Self>, offset: usize) -> Span {
        let start = self.text.floor_char_boundary(offset);
        let in_word = |c: char| c.is_alphanumeric() || "_.%@#!^$\"".contains(c);
        let rest = &self.text[start..];
        let length = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
        Span { source: self.clone(), range: start..start + length }
    }
}

/// A range of bytes in a [`Source`].
#[derive(Clone)]
pub struct Span {
    /// The text pointed into.
    pub source: Arc<Source>,
    /// Byte offsets, on character boundaries.
    pub range: Range<usize>,
}

impl Span {
    /// The line and column of the start, counted from 1.
    pub fn line_column(&self) -> (usize, usize) {
        let before = &self.source.text[..self.range.start];
        let line_start = before.rfind('\n').map_or(0, |at| at + 1);
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        (line, before[line_start..].chars().count() + 1)
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_column();
        write!(f, "{}:{line}:{column}", self.source.name)
    }
}

/// Why something was refused, where, and what to try. `Display` shows the source lines.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    message: String,
    labels: Vec<(Span, String)>,
    help: Vec<String>,
}

impl Error {
    /// An error with no place yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), labels: vec![], help: vec![] }))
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
            let label = (!label.is_empty()).then_some(label.as_str());
            let mark = kind.span(span.range.clone()).label(label);
            let snippet = Snippet::source(&span.source.text).path(&span.source.name);
            group = group.element(snippet.annotation(mark));
        }
        let group = group.elements(self.0.help.iter().map(|advice| Level::HELP.message(advice)));
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
