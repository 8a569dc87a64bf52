//! The tuning extension, whose choices are knobs.

use std::collections::BTreeMap;

use super::machine::{Item, Machine, Outcome};
use super::schedule::Schedule;
use super::step::Step;
use crate::diagnostic::{Error, Result};
use crate::ir::Attr;
use crate::script::engine::Knob;

/// What a `tune.knob` or a `tune.alternatives` may choose, with the default first.
pub fn choices(step: Step) -> Result<Vec<Attr>> {
    let (selected, mut all) = match step.name() {
        "tune.knob" => (step.attr("selected").cloned(), step.items("options").to_vec()),
        _ => {
            let regions = (0..step.bodies().count() as i64).map(Attr::i64).collect();
            (step.integer("selected_region_attr").map(Attr::i64), regions)
        }
    };
    all.retain(|choice| Some(choice) != selected.as_ref());
    all.splice(0..0, selected);
    if all.is_empty() {
        Err(step.error("needs a list of options, or a selected one"))
    } else {
        Ok(all)
    }
}

/// A choice as `-D` takes it.
fn spelt(choice: &Attr) -> String {
    let plain = choice
        .as_bool()
        .filter(|_| choice.ty() == Some(crate::ir::Type::I1))
        .map(|flag| flag.to_string());
    plain
        .or_else(|| choice.as_int().map(|number| number.to_string()))
        .or_else(|| choice.as_str().map(String::from))
        .unwrap_or_else(|| choice.to_string().replace(' ', ""))
}

fn chosen(machine: &Machine, step: Step) -> Result<Attr> {
    let (name, choices) = (step.text("name").unwrap_or_default(), choices(step)?);
    let value = match machine.settings.definitions.get(name) {
        None => choices[0].clone(),
        Some(text) => {
            let listed = choices.iter().find(|choice| spelt(choice) == *text).cloned();
            let number = || match choices[0] {
                Attr::Int(_, ty) => Some(Attr::int(text.parse::<i64>().ok()?, ty)),
                _ => None,
            };
            listed.or_else(number).ok_or_else(|| step.error(format!("has no option `{text}`")))?
        }
    };
    let choices = choices.iter().map(spelt).collect();
    (machine.settings.on_knob)(&Knob { name: name.into(), choices, value: spelt(&value) });
    Ok(value)
}

pub fn knob(machine: &Machine, step: Step) -> Outcome {
    Ok(vec![vec![Item::Param(chosen(machine, step)?)]])
}

pub fn alternatives<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    let position = match &machine.all_items(step, step.operands())?.concat()[..] {
        [] if step.operands().is_empty() => chosen(machine, step)?.as_int(),
        [Item::Param(given)] => given.as_int(),
        _ => None,
    };
    let body = position.and_then(|position| step.bodies().nth(position.try_into().ok()?));
    let body = body.ok_or_else(|| step.error("needs the position of one of its regions"))?;
    machine.block(step, body, vec![], false)
}

/// Refuses a definition for a knob that the schedule lacks.
pub fn require_all_known(
    schedule: &Schedule,
    definitions: &BTreeMap<String, String>,
) -> Result<()> {
    let knobs = schedule.steps().filter(|step| step.name().starts_with("tune."));
    let names: Vec<&str> = knobs.filter_map(|step| step.text("name")).collect();
    match definitions.keys().find(|name| !names.contains(&name.as_str())) {
        Some(name) => {
            Err(Error::new(format!("the schedule has no knob `{name}`")).suggest(name, names))
        }
        None => Ok(()),
    }
}
