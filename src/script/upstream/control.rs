//! The steps that run other steps.

use super::machine::{Failure, Item, Items, Machine, Outcome, fail, silenced};
use super::navigate::{inner_first, only_op};
use super::step::Step;
use crate::dialects::linalg::Structured;
use crate::script::verbs::Arg;

pub type Control = for<'a> fn(&mut Machine<'a>, Step<'a>) -> Outcome;

pub static STEPS: &[(&str, Control)] = &[
    ("sequence", sequence),
    ("include", include),
    ("foreach", foreach),
    ("alternatives", alternatives),
    ("tune.alternatives", super::tune::alternatives),
    ("collect_matching", collect_matching),
    ("foreach_match", foreach_match),
    ("match.structured", match_structured),
    ("annotate", annotate),
];

/// The operands of `step`, or the whole payload if it has none.
fn scope(machine: &Machine, step: Step) -> Outcome {
    match step.operands() {
        [] => Ok(vec![vec![Item::Op(machine.payload.module.root())]]),
        operands => Ok(machine.all_items(step, operands)?),
    }
}

fn sequence<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    machine.block(step, step.body()?, scope(machine, step)?, step.suppresses())
}

fn include<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    let callee = machine.schedule.sequence(step, step.attr("target"))?;
    machine.sequence(callee, machine.all_items(step, step.operands())?, step.suppresses())
}

fn append(all: &mut [Items], more: Vec<Items>) {
    all.iter_mut().zip(more).for_each(|(all, more)| all.extend(more));
}

fn foreach<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    let lists = machine.all_items(step, step.operands())?;
    let shortest = lists.iter().map(Vec::len).min().unwrap_or(0);
    if !step.flag("with_zip_shortest") && lists.iter().any(|list| list.len() != shortest) {
        return fail(step, "needs handles that are equally long");
    }
    let mut results = vec![vec![]; step.results().len()];
    for index in 0..shortest {
        let arguments = lists.iter().map(|list| vec![list[index].clone()]).collect();
        append(&mut results, machine.block(step, step.body()?, arguments, false)?);
    }
    Ok(results)
}

fn alternatives<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    for body in step.bodies() {
        let (arguments, frame) = (scope(machine, step)?, machine.frame.clone());
        machine.payload.module.begin();
        let outcome = machine.block(step, body, arguments, false);
        machine.payload.close(outcome.is_ok());
        match silenced(outcome)? {
            Some(results) => return Ok(results),
            None => machine.frame = frame,
        }
    }
    fail(step, "has no alternative that succeeds")
}

fn collect_matching<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    let matcher = machine.schedule.sequence(step, step.attr("matcher"))?;
    let mut results = vec![vec![]; step.results().len()];
    for root in machine.ops(step, step.target())? {
        for at in inner_first(&machine.payload.module, root) {
            let found = silenced(machine.sequence(matcher, vec![vec![Item::Op(at)]], false))?;
            append(&mut results, found.unwrap_or_default());
        }
    }
    Ok(results)
}

fn foreach_match<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    let (roots, forwarded) =
        (machine.ops(step, step.target())?, machine.all_items(step, &step.operands()[1..])?);
    let (mut results, mut failure) = (vec![vec![]; step.results().len().max(1)], None);
    results[0] = roots.iter().copied().map(Item::Op).collect();
    for root in roots {
        let mut ops = inner_first(&machine.payload.module, root);
        ops.retain(|&at| at != root || step.flag("restrict_root"));
        for at in ops {
            if machine.payload.module.follow(at) != [at] {
                continue;
            }
            for (matcher, action) in step.items("matchers").iter().zip(step.items("actions")) {
                let matcher = machine.schedule.sequence(step, Some(matcher))?;
                let arguments = [&[vec![Item::Op(at)]], &forwarded[..]].concat();
                let Some(found) = silenced(machine.sequence(matcher, arguments, false))? else {
                    continue;
                };
                match machine.sequence(machine.schedule.sequence(step, Some(action))?, found, false)
                {
                    Ok(made) => append(&mut results[1..], made),
                    Err(Failure::Silenceable(error)) => failure = failure.or(Some(error)),
                    Err(definite) => return Err(definite),
                }
                break;
            }
        }
    }
    failure.map_or(Ok(results), |error| Err(Failure::Silenceable(error)))
}

fn match_structured<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    let at = only_op(machine, step)?;
    let outcome = match machine.ir(at).is::<Structured>(at.op) {
        true => machine.block(step, step.body()?, vec![vec![Item::Op(at)]], false),
        false => fail(step, "needs a structured op"),
    };
    if !step.suppresses() {
        return outcome;
    }
    Ok(silenced(outcome)?.unwrap_or_else(|| vec![vec![]; step.results().len()]))
}

/// Not a plan, as its value may be any attribute.
fn annotate<'a>(machine: &mut Machine<'a>, step: Step<'a>) -> Outcome {
    let (ops, name) = (machine.ops(step, step.target())?, step.text("name").unwrap_or_default());
    let values = machine.all_items(step, step.group("param"))?.concat();
    if values.len() > 1 && values.len() != ops.len() {
        return fail(step, format!("has {} values for {} ops", values.len(), ops.len()));
    }
    let share = if values.len() > 1 { 1 } else { ops.len().max(1) };
    for (index, ops) in ops.chunks(share).enumerate() {
        let value = match values.get(index) {
            Some(Item::Param(attr)) => Arg::Text(attr.to_string()),
            _ => Arg::Nothing,
        };
        let applied =
            machine.payload.apply("annotate", ops, vec![name.into(), value], Some(&step.span()));
        applied.map_err(Failure::of_verb)?;
    }
    Ok(vec![])
}
