//! Moving through the text: literals, phrases of the grammar, and errors with a place.

use pest::Parser as _;
use pest::error::{ErrorVariant, InputLocation};

use super::grammar::{self, Grammar, Pair, Rule};
use super::{Parser, literals, scan};
use crate::diagnostic::{Error, Result, Span};
use crate::syntax::is_word_byte;

impl<'s> Parser<'s> {
    pub(super) fn rest(&self) -> &'s str {
        &self.text[self.position..]
    }

    pub(super) fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.position).copied().unwrap_or(0)
    }

    /// The bare word at the cursor, which may be empty.
    pub(super) fn peek_word(&self) -> &'s str {
        &self.text[self.position..scan::word_end(self.text.as_bytes(), self.position)]
    }

    pub(super) fn move_to(&mut self, position: usize) {
        self.position = scan::skip_trivia(self.text.as_bytes(), position);
    }

    /// Where `literal` ends, if its tokens come next with any white space between them.
    fn end_of(&self, literal: &str) -> Option<usize> {
        let (text, mut at, mut in_word) = (self.text.as_bytes(), self.position, false);
        if literal == "{" && self.rest().starts_with("{-#") {
            return None;
        }
        let word_ends = |at: usize| !text.get(at).is_some_and(|&byte| is_word_byte(byte));
        for byte in literal.bytes() {
            if !(in_word && is_word_byte(byte)) {
                if in_word && !word_ends(at) {
                    return None;
                }
                at = scan::skip_trivia(text, at);
            }
            in_word = is_word_byte(byte);
            if byte != b' ' {
                (text.get(at) == Some(&byte)).then(|| at += 1)?;
            }
        }
        (!in_word || word_ends(at)).then_some(at)
    }

    /// Whether the tokens of `literal` come next.
    pub fn at(&self, literal: &str) -> bool {
        self.end_of(literal).is_some()
    }

    /// Moves past `literal` if it comes next.
    pub fn eat(&mut self, literal: &str) -> bool {
        self.end_of(literal).map(|end| self.move_to(end)).is_some()
    }

    pub fn expect(&mut self, literal: &str) -> Result<()> {
        if self.eat(literal) { Ok(()) } else { Err(self.expected(&format!("`{literal}`"))) }
    }

    /// Reads what `rule` matches. A failure is costly, so look before calling.
    pub fn phrase(&mut self, rule: Rule) -> Result<Pair<'s>> {
        self.phrase_until(rule, self.text.len())
    }

    pub(super) fn phrase_until(&mut self, rule: Rule, end: usize) -> Result<Pair<'s>> {
        match Grammar::parse(rule, &self.text[self.position..end]) {
            Ok(mut pairs) => {
                let pair = pairs.next().expect("a phrase is not a silent rule");
                self.move_to(self.position + pair.as_str().len());
                Ok(pair)
            }
            // The rest of the text shows better what is wrong.
            Err(_) if end < self.text.len() => self.phrase(rule),
            Err(error) => {
                let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) =
                    error.location;
                Err(match error.variant {
                    ErrorVariant::ParsingError { positives, .. } => {
                        self.move_to(self.position + offset);
                        self.expected(&grammar::describe(&positives))
                    }
                    ErrorVariant::CustomError { .. } => self.error("this is nested too deeply"),
                })
            }
        }
    }

    pub fn keyword(&mut self) -> Result<&'s str> {
        Ok(self.phrase(Rule::bare_id)?.as_str())
    }

    pub fn at_integer(&self) -> bool {
        self.rest()
            .strip_prefix('-')
            .unwrap_or(self.rest())
            .starts_with(|c: char| c.is_ascii_digit())
    }

    pub fn integer(&mut self) -> Result<i64> {
        let pair = self.phrase(Rule::integer)?;
        self.integer_of(&pair)
    }

    pub fn integer_of(&self, pair: &Pair<'s>) -> Result<i64> {
        let number = literals::signed(pair.as_str()).and_then(|wide| wide.try_into().ok());
        number.ok_or_else(|| self.error_at(pair.as_str(), "this number does not fit in 64 bits"))
    }

    /// `[1, 2]`
    pub fn integers(&mut self) -> Result<Vec<i64>> {
        self.phrase(Rule::integer_list)?.into_inner().map(|pair| self.integer_of(&pair)).collect()
    }

    pub fn string(&mut self) -> Result<String> {
        let quoted = self.phrase(Rule::string)?.as_str();
        Ok(self.name_in(quoted)?.into_owned())
    }

    /// Moves past a string that starts with `0x`, and gives it with its quotes. The caller checks its
    /// digits. pest would go through them one by one, to index the lines of what it has matched.
    pub(super) fn hex_string(&mut self) -> Option<&'s str> {
        let rest = self.rest();
        let string = &rest[..memchr::memchr(b'"', rest.strip_prefix("\"0x")?.as_bytes())? + 4];
        self.move_to(self.position + string.len());
        Some(string)
    }

    /// `@name`, without the `@`.
    pub fn symbol_name(&mut self) -> Result<String> {
        let symbol = self.phrase(Rule::symbol_name)?.as_str();
        Ok(self.name_in(&symbol[1..])?.into_owned())
    }

    /// What a bare or quoted name says.
    pub(super) fn name_in(&self, token: &'s str) -> Result<std::borrow::Cow<'s, str>> {
        literals::name(token).ok_or_else(|| self.error_at(token, "a name must be valid UTF-8"))
    }

    /// Where `part`, a slice of the source, starts.
    pub(super) fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.text.as_ptr().addr()
    }

    /// All of `part`, a slice of the source.
    pub(super) fn whole_span(&self, part: &str) -> Span {
        let start = self.offset_of(part);
        Span { source: self.source.clone(), range: start..start + part.len() }
    }

    /// The first line of `part`, a slice of the source.
    pub(super) fn span_of(&self, part: &str) -> Span {
        let line = part.lines().next().unwrap_or(part).trim_end();
        self.whole_span(&line[..line.floor_char_boundary(200)])
    }

    /// An error that points at `part`, a slice of the source.
    pub fn error_at(&self, part: &str, message: impl Into<String>) -> Error {
        Error::new(message).at(self.span_of(part), "")
    }

    /// The next token, more or less.
    fn next_token(&self) -> &'s str {
        let rest = self.rest();
        let first = rest.chars().next().map_or(0, char::len_utf8);
        let is_name = is_word_byte(self.peek()) || b"%@#!^".contains(&self.peek());
        let end = if is_name { scan::word_end(rest.as_bytes(), first) } else { first };
        &rest[..end.min(60)]
    }

    /// An error at the cursor.
    pub fn error(&self, message: impl Into<String>) -> Error {
        self.error_at(self.next_token(), message)
    }

    pub fn expected(&self, what: &str) -> Error {
        match self.next_token() {
            "" => {
                let end = self.text.trim_end().len();
                self.error_at(&self.text[end..end], format!("expected {what}, but the text ends"))
            }
            found => self.error(format!("expected {what}, found `{}`", found.escape_debug())),
        }
    }
}
