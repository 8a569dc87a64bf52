//! Making an input that shows a difference as small and plain as it can be, and printing it.

use std::rc::Rc;

use fastrand::Rng;

use super::data::Style;
use super::plan::Plan;
use super::reference::Reference;
use super::search::{Case, Search};
use crate::diagnostic::Error;
use crate::interpreter::Placement;
use crate::ir::Type;
use crate::runtime::{Datum, text};

/// A longer argument is cut short in the report.
const MOST_SHOWN: usize = 64;

/// The smallest case found that still shows a difference, with that.
pub fn smallest(
    of: &Reference,
    (mut current, mut error): (Rc<Case>, Error),
    difference: &mut dyn FnMut(&Case) -> Option<Error>,
) -> (Rc<Case>, Error) {
    let (subject, rng) = (&of.original.subject(), Rng::with_seed(0));
    let mut search =
        Search { subject, unit: of.unit, parameters: of.parameters, rng, patience: u64::MAX };
    let mut steps_left = if current.is_interpreted() { 20 * of.original.options.effort } else { 0 };
    'shrinking: loop {
        for plan in simpler(&current.plan) {
            let Some(left) = steps_left.checked_sub(current.behaviour.steps + 10_000) else {
                break;
            };
            steps_left = left;
            let Ok(case) = search.settle(plan, 4, 2 * current.behaviour.steps + 1000) else {
                continue;
            };
            if weight(&case.plan) < weight(&current.plan)
                && let Some(found) = difference(&case)
            {
                (current, error) = (Rc::new(case), found);
                continue 'shrinking;
            }
        }
        return (current, error);
    }
}

/// Falls with each step of shrinking, which therefore ends.
fn weight(plan: &Plan) -> (usize, i64, u8) {
    let oddness = match plan.style {
        Style::Counting => 0,
        Style::Whole | Style::Sparse => 1,
        _ => 2,
    };
    (
        plan.placements.len(),
        plan.variables.iter().map(|variable| variable.value.abs()).sum(),
        oddness,
    )
}

fn simpler(plan: &Plan) -> Vec<Plan> {
    let mut plans = vec![Plan { placements: vec![], ..plan.clone() }];
    for value in plan.values() {
        plans.extend(
            [1, value / 2, value - value / 8, value - value.signum()]
                .map(|smaller| plan.with(value, smaller)),
        );
    }
    // In a smaller input, the element that mattered may come up only with another seed.
    let reseeded =
        (1..4).flat_map(|seed| plans[1..].iter().map(move |plan| Plan { seed, ..plan.clone() }));
    plans.extend(reseeded.collect::<Vec<_>>());
    plans.extend([Style::Counting, Style::Whole].map(|style| Plan { style, ..plan.clone() }));
    plans.retain(|simpler| weight(simpler) < weight(plan));
    plans
}

/// `error` with the input of `case`.
pub fn describe(case: &Case, parameters: &[Type], error: Error) -> Error {
    let line = |(position, (datum, ty)): (usize, (&Datum, &Type))| {
        let place = match case.plan.placements.get(position) {
            Some(Placement::Shared(start)) => format!(", from element {start} of a shared buffer"),
            Some(Placement::Spaced) => ", with gaps between its rows".into(),
            _ => String::new(),
        };
        let shown = datum.ty().to_string();
        let shown = if ty.is_memref() { shown.replacen("tensor", "memref", 1) } else { shown };
        format!("with argument {} = {} : {shown}{place}", position + 1, abridged(datum))
    };
    case.arguments.iter().zip(parameters).enumerate().map(line).fold(error, Error::help)
}

fn abridged(datum: &Datum) -> String {
    if datum.scalars().nth(MOST_SHOWN).is_none() {
        return format!("{datum:#}");
    }
    let first =
        datum.scalars().take(MOST_SHOWN / 8).map(|bits| text::exact(bits, datum.scalar_type()));
    format!("[{}, ...]", first.collect::<Vec<_>>().join(", "))
}
