//! Bounds one sum by following a chain of facts back to a constant.
//!
//! Within one run of the code, each fact bounds its last-defined term by earlier ones. So the facts
//! need not be combined with each other, as a [`System`](super::System) would: it is enough to put
//! them in for the sum's last term, depth first, and to stop at the first bound that is good enough.
//! Patterns ask thousands of such questions, and this takes a tenth of the time of a projection.

use std::cell::Cell;
use std::cmp::Ordering;
use std::sync::Arc;

use super::facts::{self, Facts, negative};
use super::system::is_small;
use super::{Sum, Term};
use crate::ir::{Block, Definition, Ir, Value};

/// How many substitutions one question may try.
const FUEL: u32 = 256;

/// A lower bound of `sum` where `context` holds. It looks for no better one than `enough`.
pub(super) fn least(ir: &Ir, context: &[Arc<Facts>], sum: Sum, enough: i64) -> Option<i64> {
    Search { ir, context, fuel: Cell::new(FUEL) }.least(sum, enough)
}

struct Search<'a> {
    ir: &'a Ir,
    context: &'a [Arc<Facts>],
    fuel: Cell<u32>,
}

/// A sum without a constant, and its last term.
#[derive(Clone, Copy)]
struct Goal<'a> {
    sum: &'a Sum,
    term: &'a Term,
    factor: i64,
    enough: i64,
}

impl Goal<'_> {
    /// The factor of the term in `fact`, which is positive if that bounds it from the right side.
    fn scale(&self, fact: &Sum) -> i64 {
        fact.factor(self.term).wrapping_mul(self.factor.signum())
    }
}

impl Search<'_> {
    fn least(&self, mut sum: Sum, enough: i64) -> Option<i64> {
        if let Some(known) = sum.as_const() {
            return Some(known);
        }
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        let (constant, divisor) = (sum.constant, sum.reduce());
        let enough = ceil_div(enough.saturating_sub(constant), divisor);
        let (term, factor) = latest(self.ir, &sum).filter(|_| is_small(&sum))?;
        let least = self.best(Goal { sum: &sum, term, factor, enough })?;
        least.checked_mul(divisor)?.checked_add(constant)
    }

    /// Tries each fact about the goal's term.
    fn best(&self, goal: Goal) -> Option<i64> {
        let own = facts::about(self.ir, goal.term);
        let mut best = None;
        for (facts, is_own) in
            self.context.iter().map(|it| (it, false)).chain(own.as_ref().zip(Some(true)))
        {
            let bears = |fact: &Sum| {
                goal.scale(fact) > 0
                    && (is_own || latest(self.ir, fact).is_some_and(|last| last.0 == goal.term))
            };
            for fact in &facts.nonnegative {
                if bears(fact) {
                    best = best.max(self.through(goal, fact));
                    if best >= Some(goal.enough) {
                        return best;
                    }
                }
            }
            for cases in &facts.choices {
                // Only a term's own facts are sure to have cases about earlier terms.
                let bearing = cases.iter().filter(|case| bears(case)).count();
                if bearing == cases.len() || is_own && bearing > 0 {
                    best = best.max(self.worst(goal, cases, best, bears));
                }
            }
        }
        best
    }

    /// The bound that holds in all `cases`, if it beats `best`. A case that does not bear on the
    /// goal must be ruled out.
    fn worst(
        &self,
        goal: Goal,
        cases: &[Sum],
        best: Option<i64>,
        bears: impl Fn(&Sum) -> bool,
    ) -> Option<i64> {
        let mut worst = i64::MAX;
        for case in cases {
            match bears(case) {
                true => worst = worst.min(self.through(goal, case).filter(|&it| Some(it) > best)?),
                false => _ = self.least(negative(case), 0).filter(|&least| least >= 0)?,
            }
        }
        Some(worst)
    }

    fn through(&self, goal: Goal, fact: &Sum) -> Option<i64> {
        let scale = is_small(fact).then(|| goal.scale(fact))?;
        let rest = Sum::combination(goal.sum, scale, fact, -goal.factor.abs());
        Some(ceil_div(self.least(rest, goal.enough.saturating_mul(scale))?, scale))
    }
}

fn ceil_div(value: i64, positive: i64) -> i64 {
    if positive == 1 {
        return value;
    }
    value.div_euclid(positive) + i64::from(value.rem_euclid(positive) != 0)
}

/// The term of `sum` that is defined last, with its factor. What is known about a term mentions
/// only earlier ones, so eliminating in this order loses no cancellation.
fn latest<'a>(ir: &Ir, sum: &'a Sum) -> Option<(&'a Term, i64)> {
    if let [(only, factor)] = sum.terms() {
        return Some((only, *factor));
    }
    let last = sum.terms().iter().max_by(|left, right| {
        let ((left, left_height), (right, right_height)) = (age(ir, &left.0), age(ir, &right.0));
        compare(ir, left, right).then(left_height.cmp(&right_height))
    });
    last.map(|(term, factor)| (term, *factor))
}

/// The last value that `term` rests on, and how deeply that is wrapped in it.
fn age(ir: &Ir, term: &Term) -> (Option<Value>, u32) {
    match term {
        Term::Vscale => (None, 0),
        Term::Value(value) | Term::Dim(value, _) => (Some(*value), 0),
        Term::Nonlinear(_, both) => {
            let inner = both.0.terms().iter().chain(both.1.terms()).map(|term| age(ir, &term.0));
            let last = inner.max_by(|a, b| compare(ir, a.0, b.0).then(a.1.cmp(&b.1)));
            last.map_or((None, 1), |(value, height)| (value, height + 1))
        }
    }
}

/// Orders two values that are both defined at some place.
fn compare(ir: &Ir, left: Option<Value>, right: Option<Value>) -> Ordering {
    let (Some(left), Some(right)) = (left, right) else { return left.cmp(&right) };
    let (left_home, right_home) = (ir.home(left), ir.home(right));
    if left_home != right_home {
        // Most sizes come from the top of the function.
        let is_top =
            |home: Option<Block>| home.and_then(|it| ir.block_owner(it)) == Some(ir.root());
        if left_home.and(right_home).is_some() && is_top(left_home) != is_top(right_home) {
            return is_top(right_home).cmp(&is_top(left_home));
        }
        let depth = |value| {
            let owner = ir.op_around(value);
            owner.map_or(0, |owner| ir.ancestry(owner).count())
        };
        return depth(left).cmp(&depth(right)).then(left.cmp(&right));
    }
    match (ir.definition(left), ir.definition(right)) {
        (Definition::Result(a, _), Definition::Result(b, _)) if a != b => {
            if ir.is_before(a, b) {
                Ordering::Less
            } else {
                Ordering::Greater
            }
        }
        (Definition::Argument(..), Definition::Result(..)) => Ordering::Less,
        (Definition::Result(..), Definition::Argument(..)) => Ordering::Greater,
        _ => left.cmp(&right),
    }
}
