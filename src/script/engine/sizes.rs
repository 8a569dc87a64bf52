//! Stand-ins for the functions of Rhai that can build far more than its limits allow, since it tests
//! only what they return.

use std::any::TypeId;
use std::fmt::Display;

use rhai::{Array, Dynamic, Engine, EvalAltResult, FnPtr, INT, ImmutableString, Position, Token};

use super::Limits;
use super::errors::Thrown;

/// `curry` is a keyword, which no function can stand in for under that name.
const CURRY: &str = "lanecraft_curry";
const MAX_CURRIED: usize = 15;

/// The error of Rhai's own limits, which no script can catch.
pub fn too_large(what: &str) -> Thrown {
    EvalAltResult::ErrorDataTooLarge(what.into(), Position::NONE).into()
}

pub fn register(engine: &mut Engine, limits: &Limits) {
    register_strings::<ImmutableString>(engine, limits);
    register_strings::<char>(engine, limits);
    let items = limits.items;
    engine.register_fn("to_chars", move |text: &str| at_most(text.chars(), items));
    engine.register_fn("split", move |text: &str| pieces(text, text.split_whitespace(), items));
    register_curry(engine, limits);
}

/// The functions that look for a `Pattern`, which is a string or a character.
fn register_strings<Pattern: Display + Clone + 'static>(engine: &mut Engine, limits: &Limits) {
    let Limits { items, string_bytes, .. } = *limits;
    engine.register_fn("replace", move |text: &mut ImmutableString, old: Pattern, new: &str| {
        let old = old.to_string();
        let growth = new.len().saturating_sub(old.len()).saturating_mul(text.matches(&old).count());
        if growth.saturating_add(text.len()) > string_bytes {
            return Err(too_large("Length of string"));
        }
        if !text.is_empty() {
            *text = text.replace(&old, new).into();
        }
        Ok(())
    });
    for (name, is_reversed) in [("split", false), ("split_rev", true)] {
        let split = move |text: &str, at: Pattern, count: INT| {
            let (at, count) = (at.to_string(), count.max(1) as usize);
            match is_reversed {
                false => pieces(text, text.splitn(count, &at), items),
                true => pieces(text, text.rsplitn(count, &at), items),
            }
        };
        engine.register_fn(name, split);
        engine.register_fn(name, move |text: &str, at: Pattern| split(text, at, INT::MAX));
    }
}

/// Stops one item past `limit`, which Rhai then finds too many.
fn at_most(items: impl Iterator<Item: Into<Dynamic>>, limit: usize) -> Array {
    items.take(limit.saturating_add(1)).map(Into::into).collect()
}

fn pieces<'a>(text: &'a str, pieces: impl Iterator<Item = &'a str>, limit: usize) -> Array {
    if text.is_empty() { vec![text.into()] } else { at_most(pieces, limit) }
}

#[expect(deprecated, reason = "Rhai marks this hook so only to say that it may change")]
fn register_curry(engine: &mut Engine, limits: &Limits) {
    engine.on_parse_token(|token, _, _| match token {
        Token::Reserved(word) if *word == "curry" => Token::Identifier(Box::new(CURRY.into())),
        other => other,
    });
    for count in 0..=MAX_CURRIED {
        let types = [vec![TypeId::of::<FnPtr>()], vec![TypeId::of::<Dynamic>(); count]].concat();
        let Limits { depth, items, .. } = *limits;
        engine.register_raw_fn(CURRY, types, move |_, arguments| {
            let mut function = arguments[0].clone_cast::<FnPtr>();
            arguments[1..].iter_mut().for_each(|value| _ = function.add_curry(value.take()));
            let (function, mut room) = (Dynamic::from(function), items);
            match fits(&function, depth, &mut room) {
                true => Ok(function),
                false => Err(too_large("Size of curried function")),
            }
        });
    }
}

/// Whether `value` nests at most `depth` deep, and has no more items than there is `room` for.
/// [`Cells`](super::cells::Cells) answers for what is shared.
fn fits(value: &Dynamic, depth: usize, room: &mut usize) -> bool {
    let mut holds = |item: &Dynamic| {
        *room = room.saturating_sub(1);
        *room > 0 && depth > 0 && fits(item, depth - 1, room)
    };
    match () {
        () if value.is_shared() => true,
        () if let Ok(array) = value.as_array_ref() => array.iter().all(&mut holds),
        () if let Ok(map) = value.as_map_ref() => map.values().all(&mut holds),
        () => value.read_lock::<FnPtr>().is_none_or(|function| function.iter_curry().all(holds)),
    }
}
