//! Source texts, and places in them.

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use super::origin::Locations;

/// A named text: a payload, a script or a schedule.
#[derive(Debug, Default)]
pub struct Source {
    /// What messages call it, usually its path.
    pub name: String,
    /// The whole text.
    pub text: String,
    /// The offset of each newline, found when the first line number is asked for.
    newlines: OnceLock<Vec<usize>>,
    pub(super) locations: Mutex<Locations>,
}

impl Source {
    /// Wraps `text`, less a leading byte-order mark.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Arc<Self> {
        let mut text = text.into();
        if text.starts_with('\u{feff}') {
            text.remove(0);
        }
        Arc::new(Self { name: name.into(), text, ..Self::default() })
    }

    /// The span of the word that starts at byte `offset`.
    pub fn word_at(self: &Arc<Self>, offset: usize) -> Span {
        let start = self.text.floor_char_boundary(offset);
        let in_word = |c: char| c.is_alphanumeric() || "_.%@#!^$\"".contains(c);
        let rest = &self.text[start..];
        let length = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
        Span { source: self.clone(), range: start..start + length }
    }

    /// The line of byte `offset`, counted from 1.
    pub fn line_at(&self, offset: usize) -> usize {
        let find = || memchr::memchr_iter(b'\n', self.text.as_bytes()).collect();
        self.newlines.get_or_init(find).partition_point(|&newline| newline < offset) + 1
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
        (self.source.line_at(self.range.start), before[line_start..].chars().count() + 1)
    }

    /// `file:line`.
    pub fn place(&self) -> String {
        format!("{}:{}", self.source.name, self.source.line_at(self.range.start))
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.line_column();
        write!(f, "{}:{line}:{column}", self.source.name)
    }
}
