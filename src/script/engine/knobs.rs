//! Knobs: the choices that a script leaves to `-D` and to `tune`.

use rhai::{Array, Dynamic, Engine};

use super::State;
use crate::diagnostic::{Error, Result};

/// `auto` has knobs for each op of a model.
const MOST_LISTED: usize = 20;

/// A choice that a script has read. Values are spelt as `-D` takes them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Knob {
    /// The name that the script gave it.
    pub name: String,
    /// The values that the script offers; the first is the default.
    pub choices: Vec<String>,
    /// The value that this run used.
    pub value: String,
}

fn spelt(value: &Dynamic) -> String {
    if value.is_string() { value.to_string() } else { format!("{value:?}").replace(", ", ",") }
}

pub(super) fn read(state: &State, name: &str, offered: Dynamic) -> Result<Dynamic> {
    let choices = offered.try_cast_result::<Array>().unwrap_or_else(|only| vec![only]);
    let Some(first) = choices.first() else {
        return Err(Error::new(format!("the knob `{name}` has no choices")).fault());
    };
    // As in `named`, the `%` of a result's name may be left out.
    let definitions = &state.settings.definitions;
    let value = match definitions.get(name).or(definitions.get(name.trim_start_matches('%'))) {
        Some(text) => defined(text, &choices).ok_or_else(|| {
            let error = Error::new(format!("`-D {name}={text}` is not a value for this knob"));
            state.doom(error.help(format!("it takes values like {}", spelt(first))))
        })?,
        None => first.clone(),
    };
    if state.knobs.borrow_mut().insert(name.into()) {
        let choices = choices.iter().map(spelt).collect();
        (state.settings.on_knob)(&Knob { name: name.into(), choices, value: spelt(&value) });
    }
    Ok(value)
}

/// The value that `text` spells, if it has the type of one of the `choices`.
fn defined(text: &str, choices: &[Dynamic]) -> Option<Dynamic> {
    if let Some(choice) = choices.iter().find(|choice| spelt(choice) == text) {
        return Some(choice.clone());
    }
    let literal = Engine::new_raw().eval_expression::<Dynamic>(text).ok();
    let candidates = [literal, text.parse::<f64>().ok().map(Dynamic::from), Some(text.into())];
    let fits = |value: &Dynamic| choices.iter().any(|choice| choice.type_id() == value.type_id());
    candidates.into_iter().flatten().find(fits)
}

pub(super) fn require_all_known(state: &State) -> Result<()> {
    let (knobs, sources) = (state.knobs.borrow(), state.sources.borrow());
    for name in state.settings.definitions.keys() {
        // A knob in a branch that this run did not take is still a knob.
        let call = format!("knob(\"{name}\"");
        let is_written = || sources.scripts().iter().any(|script| script.text.contains(&call));
        if !knobs.contains(name) && !knobs.contains(&format!("%{name}")) && !is_written() {
            let names: Vec<&str> = knobs.iter().map(String::as_str).collect();
            let error = Error::new(format!("the script has no knob `{name}`"));
            return Err(error.suggest(name, names.iter().copied()).help(match names[..] {
                [] => "declare one with `knob(name, choices)`".into(),
                _ if names.len() > MOST_LISTED => {
                    format!("its knobs are: {}, ...", names[..MOST_LISTED].join(", "))
                }
                _ => format!("its knobs are: {}", names.join(", ")),
            }));
        }
    }
    Ok(())
}
