//! From Rhai's positions to spans.
//!
//! A position names no file, and Rhai's idea of the current file is wrong inside a closure that
//! crosses files. So each script is compiled as if it followed all earlier ones, and its lines
//! alone identify it.

use std::sync::Arc;

use rhai::{AST, Engine, Position};

use super::State;
use crate::diagnostic::{Error, Result, Source, Span};

#[derive(Default)]
pub struct Sources {
    scripts: Vec<Arc<Source>>,
    /// For each line, its script and its byte offset there.
    lines: Vec<(usize, usize)>,
}

impl Sources {
    /// Gives the number of lines before `script`.
    fn add(&mut self, script: &Arc<Source>) -> usize {
        let (before, index) = (self.lines.len(), self.scripts.len());
        let starts = memchr::memchr_iter(b'\n', script.text.as_bytes()).map(|end| end + 1);
        self.lines.extend(std::iter::once(0).chain(starts).map(|start| (index, start)));
        self.scripts.push(script.clone());
        before
    }

    pub fn scripts(&self) -> &[Arc<Source>] {
        &self.scripts
    }

    /// The word at `position`.
    pub fn span(&self, position: Position) -> Option<Span> {
        let &(script, line_start) = self.lines.get(position.line()? - 1)?;
        let source = &self.scripts[script];
        let line = source.text[line_start..].lines().next().unwrap_or("");
        let column = line.char_indices().nth(position.position().map_or(0, |column| column - 1));
        let rest = &line[column.map_or(line.len(), |(offset, _)| offset)..];
        let start = line_start + line.len() - rest.len();
        let length = rest.find(|c| !is_in_name(c)).unwrap_or(rest.len());
        Some(Span { source: source.clone(), range: start..start + length })
    }

    /// The first place that calls the function `name`.
    pub fn call_of(&self, name: &str) -> Option<Span> {
        self.scripts.iter().rev().find_map(|source| {
            let (start, _) = source.text.match_indices(name).find(|&(start, _)| {
                let line = source.text[..start].rsplit('\n').next().unwrap_or("");
                let is_called = source.text[start + name.len()..].trim_start().starts_with('(');
                is_called && !line.ends_with(is_in_name) && !line.contains("//")
            })?;
            Some(Span { source: source.clone(), range: start..start + name.len() })
        })
    }
}

pub fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

pub(super) fn compile(engine: &Engine, state: &State, script: &Arc<Source>) -> Result<AST> {
    let mut text = "\n".repeat(state.sources.borrow_mut().add(script));
    match script.text.strip_prefix("#!") {
        Some(rest) => text.extend(["//", rest]),
        None => text.push_str(&script.text),
    }
    let ast = engine.compile(text).map(|ast| super::depth::guarded(engine, ast));
    ast.inspect(|ast| state.captures.borrow_mut().add(ast)).map_err(|error| {
        let message = error.err_type().to_string();
        let error_here =
            Error::new(format!("syntax error: {}", super::errors::lowered(&message))).fault();
        let span = state.sources.borrow().span(error.position());
        let end = script.text.trim_end().len();
        let span = span.unwrap_or(Span { source: script.clone(), range: end..end });
        advice(&span).into_iter().fold(error_here, Error::help).at(span, "")
    })
}

/// For a syntax error at `span` that comes from the habits of another language, or from pasting.
fn advice(span: &Span) -> Option<&'static str> {
    let text = &span.source.text;
    let (before, rest) = text.split_at_checked(span.range.start)?;
    let line = before.rsplit('\n').next()?;
    let is_in_call = line.matches('(').count() > line.matches(')').count();
    Some(match (text.get(span.range.clone())?, rest.chars().next()?) {
        ("match", _) => "to find ops, use `match_op`",
        ("loop", _) => "`loop` is a keyword; `tile` gives a list, `.loops`",
        (_, '\'' | '“' | '”' | '‘' | '’') => "a string takes plain double quotes: \"text\"",
        (_, '#') => "a comment starts with `//`",
        (_, '=' | ':') if is_in_call => "arguments by name go in a map: `#{ name: value }`",
        (_, '\u{a0}') => "this is a no-break space: type a plain one",
        _ => return None,
    })
}
