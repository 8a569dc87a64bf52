//! Finds where things end without parsing them, so that their text can be looked up in a cache.

use crate::syntax::is_word_byte;

/// Longer phrases seldom repeat, and hashing them would cost as much as it saves.
const LONGEST_CACHED: usize = 2048;

/// The first position from `at` that is in no white space or comment.
pub fn skip_trivia(text: &[u8], mut at: usize) -> usize {
    loop {
        match text.get(at) {
            Some(b' ' | b'\n' | b'\t' | b'\r') => at += 1,
            Some(b'/') if text.get(at + 1) == Some(&b'/') => {
                at = memchr::memchr2(b'\n', b'\r', &text[at..])
                    .map_or(text.len(), |length| at + length);
            }
            _ => return at,
        }
    }
}

pub fn word_end(text: &[u8], at: usize) -> usize {
    at + text[at..].iter().take_while(|&&byte| is_word_byte(byte)).count()
}

/// The position after the bracket that closes the one at `start`. `None` for text that is long,
/// or in which brackets may not be what they seem.
pub fn brackets_end(text: &[u8], start: usize) -> Option<usize> {
    let (mut depth, mut quoted) = (0usize, false);
    for (at, &byte) in text.iter().enumerate().skip(start).take(LONGEST_CACHED) {
        match byte {
            b'"' => quoted = !quoted,
            b'\\' => return None,
            _ if quoted => {}
            b'/' => return None,
            b'<' | b'>' if text[at + 1..].trim_ascii_start().starts_with(b"=") && depth > 1 => {
                return None;
            }
            b'>' if text[at - 1] == b'-' => {}
            b'<' | b'(' | b'[' | b'{' => depth += 1,
            b'>' | b')' | b']' | b'}' if depth == 1 => return Some(at + 1),
            b'>' | b')' | b']' | b'}' => depth -= 1,
            _ => {}
        }
    }
    None
}

/// Where the type at `start` ends, if that is plain to see.
pub fn type_end(text: &[u8], start: usize) -> Option<usize> {
    let mut at = start;
    if text.get(at) == Some(&b'(') {
        at = skip_trivia(text, brackets_end(text, at)?);
        at = text[at..].starts_with(b"->").then(|| skip_trivia(text, at + 2))?;
        if text.get(at) == Some(&b'(') {
            return brackets_end(text, at);
        }
    }
    let end = word_end(text, at + usize::from(text.get(at) == Some(&b'!')));
    match text.get(end) {
        Some(b'<') => brackets_end(text, end),
        Some(b'-') => None,
        _ => (end > at && text.get(skip_trivia(text, end)) != Some(&b'<')).then_some(end),
    }
}
