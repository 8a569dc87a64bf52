//! What the payload's text calls an op.
//!
//! An op's location is the offset of its name in the text, and whatever a transform builds from it
//! gets the same offset. So names cost nothing until they are asked for: the result's name stands
//! just before that offset, and the parser notes where the `loc(...)` after it stands.

use std::fmt;
use std::ops::Range;
use std::sync::PoisonError;

use rustc_hash::FxHashMap;

use super::{Source, Span};

/// How many aliases one location is followed through. They may form a cycle.
const MOST_ALIASES: usize = 32;

/// Where the text of each `loc(...)`, and of each alias that holds names, lies.
#[derive(Debug, Default)]
pub(super) struct Locations {
    of_ops: FxHashMap<usize, Range<usize>>,
    of_aliases: FxHashMap<Box<str>, Range<usize>>,
}

/// An op as the payload's text has it. `Display` gives `blur_x (linalg.generic) at blur.mlir:12`.
#[derive(Clone)]
pub struct Origin(pub Span);

impl Source {
    /// Notes that the op whose name starts at `op` has the `loc(...)` at `text`.
    pub(crate) fn note_location(&self, op: usize, text: Range<usize>) {
        self.locations.lock().unwrap_or_else(PoisonError::into_inner).of_ops.insert(op, text);
    }

    /// Notes that `alias`, such as `#loc3`, stands for the `loc(...)` or the affine map at `text`.
    pub(crate) fn note_alias(&self, alias: &str, text: Range<usize>) {
        let mut locations = self.locations.lock().unwrap_or_else(PoisonError::into_inner);
        locations.of_aliases.insert(alias.into(), text);
    }
}

/// What a `loc(...)` says: the first name in it, and the first `"file":line`.
#[derive(Default)]
struct Location<'a> {
    name: Option<&'a str>,
    line: Option<(&'a str, &'a str)>,
}

impl<'a> Location<'a> {
    fn read(&mut self, source: &'a str, mut text: &'a str, known: &Locations, fuel: &mut usize) {
        while let Some(start) = text.find(['"', '#', '<']) {
            let (opening, rest) = text[start..].split_at(1);
            let length = match opening {
                "\"" => string_length(rest),
                // The metadata of `fused<...>` is no name.
                "<" => rest.find('>').unwrap_or(rest.len()),
                _ => rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()),
            };
            let (token, after) = rest.split_at(length);
            if opening == "\"" {
                match after.get(1..).and_then(|after| after.trim_start().strip_prefix(':')) {
                    Some(line) => {
                        let line = line.trim_start().split(|c: char| !c.is_ascii_digit()).next();
                        self.line = self.line.or(line.map(|line| (token, line)));
                    }
                    None => self.name = self.name.or(Some(token).filter(|name| !name.is_empty())),
                }
            } else if let Some(range) = known.of_aliases.get(&text[start..=start + length])
                && *fuel > 0
            {
                *fuel -= 1;
                self.read(source, &source[range.clone()], known, fuel);
            }
            text = after.strip_prefix('"').filter(|_| opening == "\"").unwrap_or(after);
        }
    }
}

/// The bytes before the quote that ends a string.
fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let is_end = |c| {
        let was_escaped = is_escaped;
        is_escaped = !was_escaped && c == '\\';
        !was_escaped && c == '"'
    };
    text.find(is_end).unwrap_or(text.len())
}

fn is_in_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.$-".contains(c)
}

/// Undoes MLIR's escapes: `\"`, `\\`, `\n`, `\t` and two hex digits.
fn unescaped(text: &str) -> String {
    let (mut bytes, mut rest) = (vec![], text);
    while let Some((plain, escape)) = rest.split_once('\\') {
        let hex = escape.get(..2).and_then(|digits| u8::from_str_radix(digits, 16).ok());
        let letter = || match escape.bytes().next() {
            Some(b'n' | b't') => b' ',
            other => other.unwrap_or(b'\\'),
        };
        bytes.extend(plain.bytes().chain([hex.unwrap_or_else(letter)]));
        rest = escape.get(1 + usize::from(hex.is_some())..).unwrap_or("");
    }
    bytes.extend(rest.bytes());
    String::from_utf8_lossy(&bytes).replace(char::is_control, " ")
}

impl Origin {
    fn location(&self) -> Location<'_> {
        let (source, mut location) = (&self.0.source, Location::default());
        let known = source.locations.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(range) = known.of_ops.get(&self.0.range.start) {
            location.read(&source.text, &source.text[range.clone()], &known, &mut { MOST_ALIASES });
        }
        location
    }

    /// The kind of op, as it is written: `linalg.matmul`.
    pub fn kind(&self) -> &str {
        self.0.source.text[self.0.range.clone()].trim_matches('"')
    }

    /// The name in its `loc("...")`.
    pub fn given_name(&self) -> Option<String> {
        self.location().name.map(unescaped)
    }

    /// The `file:line` in its `loc(...)`: where the front end's own input had it.
    pub fn front_end_place(&self) -> Option<String> {
        self.location().line.map(|(file, line)| format!("{}:{line}", unescaped(file)))
    }

    /// The names of its results, each with its `%`.
    pub fn results(&self) -> Vec<&str> {
        let before = self.0.source.text[..self.0.range.start].trim_end();
        let (mut rest, mut names) = (before.strip_suffix('='), vec![]);
        while let Some(text) = rest.map(str::trim_end) {
            let counted = text.trim_end_matches(|c: char| c.is_ascii_digit()).trim_end();
            let text = counted.strip_suffix(':').map_or(text, str::trim_end);
            let Some(head) = text.trim_end_matches(is_in_name).strip_suffix('%') else { break };
            names.insert(0, &text[head.len()..]);
            rest = head.trim_end().strip_suffix(',');
        }
        names
    }

    /// The `%i` of `scf.for %i = ...` and its kin.
    pub fn induction_variable(&self) -> Option<&str> {
        let rest = self.0.source.text[self.0.range.end..].trim_start();
        let after = rest.strip_prefix('%').filter(|_| self.kind().ends_with(".for"))?;
        Some(&rest[..rest.len() - after.trim_start_matches(is_in_name).len()])
    }

    /// The names of the dims in its first indexing map: the `i` and `j` of `affine_map<(i, j) -> ...>`.
    pub fn map_dims(&self) -> Vec<String> {
        let source = &self.0.source;
        let known = source.locations.lock().unwrap_or_else(PoisonError::into_inner);
        let dims = || {
            let head = source.text[self.0.range.end..].split(['%', '^']).next()?;
            let mut map = head
                .split_once("indexing_maps")?
                .1
                .trim_start_matches([' ', '=', '[', '\n', '\r', '\t']);
            if let Some(alias) = map.strip_prefix('#') {
                let length = alias.find(|c| !is_in_name(c))?;
                map = &source.text[known.of_aliases.get(&map[..=length])?.clone()];
            }
            Some(
                map.split_once('(')?
                    .1
                    .split_once(')')?
                    .0
                    .split(',')
                    .map(|dim| dim.trim().into())
                    .collect(),
            )
        };
        dims().unwrap_or_default()
    }

    /// The `@f` of `func.func @f`.
    fn symbol(&self) -> Option<&str> {
        let line = self.0.source.text[self.0.range.end..].lines().next()?;
        let symbol = &line[line.find('@').filter(|_| self.kind().ends_with("func"))?..];
        symbol.split(['(', ' ']).next()
    }

    /// The names of a function's first `count` parameters, without their `%`.
    pub fn parameters(&self, count: usize) -> Vec<&str> {
        let lines = self.0.source.text[self.0.range.end..].lines();
        let code = lines.map(|line| line.split("//").next().unwrap_or(line));
        let names = code.flat_map(|line| line.split('%').skip(1));
        let names = names.filter_map(|rest| rest.split(|c| !is_in_name(c)).next());
        names.chain(std::iter::repeat("")).take(count).collect()
    }

    /// All that it answers to, best first: the name in its `loc`, its results, its induction variable.
    pub fn names(&self) -> Vec<String> {
        let values = self.results().into_iter().chain(self.induction_variable());
        self.given_name().into_iter().chain(values.map(String::from)).collect()
    }

    /// The first of its [`names`](Self::names).
    pub fn name(&self) -> Option<String> {
        self.names().into_iter().next()
    }

    /// Its [`name`](Self::name), or else its kind.
    pub fn label(&self) -> String {
        self.name().unwrap_or_else(|| self.kind().into())
    }

    /// What a message says beside the op's line, which may show only an alias of its location.
    pub(super) fn caption(&self) -> Option<String> {
        match (self.given_name(), self.front_end_place()) {
            (Some(name), Some(place)) => Some(format!("`{name}`, from {place}")),
            (Some(name), None) => Some(format!("`{name}`")),
            (None, place) => place.map(|place| format!("from {place}")),
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name().or_else(|| self.symbol().map(String::from)) {
            Some(name) => write!(f, "{name} ({}) at {}", self.kind(), self.0.place())?,
            None => write!(f, "{} at {}", self.kind(), self.0.place())?,
        }
        self.front_end_place().map_or(Ok(()), |place| write!(f, ", from {place}"))
    }
}
