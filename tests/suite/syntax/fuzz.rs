//! A mutation fuzzer: damaged files never panic, and what is accepted prints as what reads back.
//!
//! By default it makes a fixed number of mutants of `tests/syntax`. For a long run, set
//! `LANECRAFT_FUZZ_SECONDS`, and perhaps `LANECRAFT_FUZZ_CORPUS` (a folder) and `LANECRAFT_FUZZ_SEED`.

use std::collections::BTreeMap;
use std::env;
use std::panic::catch_unwind;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::{assert_round_trips, files_in, parse, samples};

const MUTANTS: usize = 4000;

const ODDITIES: &[&str] = &[
    "0",
    "1",
    "-1",
    "2",
    "?",
    "*",
    "9223372036854775807",
    "-9223372036854775808",
    "4294967296",
    "i1",
    "i0",
    "i129",
    "index",
    "f16",
    "none",
    "tensor<*xf32>",
    "memref<f32>",
    "vector<[1]xi1>",
    "()",
    "[]",
    "{}",
    "\"\"",
    "\u{e9}",
    "\0",
    "unit",
    "^bb0",
    "affine_map<() -> ()>",
    "array<i64>",
];

/// Words, and single characters of punctuation, each with the white space before it.
fn tokens(text: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() && c != 'x' || "_.%@#^!".contains(c);
    let (mut tokens, mut start) = (vec![], 0);
    for ((at, c), before) in text.char_indices().skip(1).zip(text.chars()) {
        if !(before.is_whitespace() || is_word(before) && is_word(c)) {
            tokens.push(&text[start..at]);
            start = at;
        }
    }
    tokens.push(&text[start..]);
    tokens
}

fn mutant(rng: &mut Rng, seed: &str) -> String {
    let mut tokens = tokens(seed);
    for _ in 0..rng.usize(1..3) {
        let at = rng.usize(..tokens.len());
        let end = (at + rng.usize(1..6)).min(tokens.len());
        // A token of the same kind keeps the syntax right, and so gets through to the verifier.
        let kind = |token: &str| {
            token.trim_start().bytes().next().map(|b| if b.is_ascii_digit() { b'0' } else { b })
        };
        let alike: Vec<_> = tokens.iter().filter(|token| kind(token) == kind(tokens[at])).collect();
        let alike = *alike[rng.usize(..alike.len())];
        match rng.usize(..10) {
            0..4 => tokens[at] = alike,
            4..6 => tokens[at] = ODDITIES[rng.usize(..ODDITIES.len())],
            6 | 7 => tokens[at..end].fill(""),
            8 => drop(tokens.splice(at..at, tokens[at..end].to_vec())),
            _ => tokens.truncate(end),
        }
    }
    tokens.concat()
}

#[test]
fn damaged_files_never_panic() {
    let number = |name| env::var(name).ok().map(|value| value.parse::<u64>().expect(name));
    let files =
        env::var_os("LANECRAFT_FUZZ_CORPUS").map_or_else(samples, |it| files_in(it.as_ref()));
    let pieces = files.iter().flat_map(|file| file.split(lanecraft::syntax::SPLIT_MARKER));
    let mut seeds: Vec<String> =
        pieces.filter(|piece| piece.len() < 8000).map(Into::into).collect();
    let generic = |seed: &String| {
        Some(lanecraft::syntax::print(&parse(seed).ok()?, lanecraft::syntax::Form::Generic))
    };
    seeds.extend(seeds.iter().filter_map(generic).collect::<Vec<_>>());

    let deadline =
        number("LANECRAFT_FUZZ_SECONDS").map(|s| Instant::now() + Duration::from_secs(s));
    let mut rng = Rng::with_seed(number("LANECRAFT_FUZZ_SEED").unwrap_or(1));
    let (mut made, mut accepted, mut failures) = (0, 0, BTreeMap::new());
    while deadline.map_or(made < MUTANTS, |deadline| Instant::now() < deadline) {
        let seed = &seeds[rng.usize(..seeds.len())];
        let text = mutant(&mut rng, seed);
        let outcome = catch_unwind(|| match parse(&text) {
            Ok(module) => {
                assert_round_trips(&module);
                true
            }
            Err(error) => error.to_string().is_empty(),
        });
        match outcome {
            Ok(was_accepted) => accepted += usize::from(was_accepted),
            Err(_) => drop(failures.insert(text.len(), text)),
        }
        made += 1;
    }
    println!("{made} mutants, {accepted} accepted");
    let shortest: Vec<_> = failures.values().take(10).map(String::as_str).collect();
    assert!(failures.is_empty(), "these panic:\n{}", shortest.join("\n// -----\n"));
    assert!(accepted > 0 && accepted < made);
}
