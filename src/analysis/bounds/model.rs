//! Turns questions about two runs of some code into systems of constraints.
//!
//! Each term becomes an unknown. Facts are gathered on demand: a row can only take part in a proof
//! if each of its unknowns cancels against another row, so for each unknown in the system the model
//! seeks just the facts in which it has the opposite sign. Facts with several cases are put aside,
//! and split only if the others do not settle the question.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::facts::{self, Facts};
use super::{Row, Sum, System, Term};
use crate::ir::{Ir, Op};

/// Nothing is sought about the unknowns after these, which keeps long chains of values linear.
const MOST_UNKNOWNS: usize = 64;
/// How many cases one question may be split into.
const MOST_CASES: u32 = 64;

/// Which of two runs of some code a term belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Both,
    First,
    Second,
}

#[derive(Clone)]
struct Unknown {
    term: Option<Term>,
    side: Side,
    /// Whether its lower and its upper bounds have been asked for.
    sought: [bool; 2],
}

#[derive(Clone)]
pub struct Model<'a> {
    ir: &'a Ir,
    /// The ops that run twice. Values defined elsewhere are the same on both sides.
    scopes: SmallVec<[Op; 2]>,
    unknowns: SmallVec<[Unknown; 6]>,
    /// Unknowns, each with the sign that it must have in the facts that are still to be sought.
    wanted: VecDeque<(usize, i64)>,
    system: System,
    /// In each list, at least one row is not negative.
    choices: Vec<Vec<Row>>,
}

impl<'a> Model<'a> {
    /// A model of two runs of the code in `scopes`.
    pub fn of_two_runs(ir: &'a Ir, scopes: &[Op]) -> Self {
        let (unknowns, wanted, system, choices) = Default::default();
        Self { ir, scopes: scopes.into(), unknowns, wanted, system, choices }
    }

    /// What `sum` is on one side.
    pub fn row(&mut self, sum: &Sum, side: Side) -> Row {
        let mut row = Row::constant(sum.constant);
        for (term, factor) in sum.terms() {
            row.add_term(&self.unknown(term, side), *factor);
        }
        row
    }

    /// An unknown that stands for no term.
    pub fn fresh(&mut self) -> Row {
        self.unknowns.push(Unknown { term: None, side: Side::Both, sought: [true; 2] });
        Row::atom(self.unknowns.len() - 1)
    }

    pub fn require_nonnegative(&mut self, row: Row) {
        self.want(&row, -1);
        self.system.require_nonnegative(row);
    }

    pub fn require_zero(&mut self, row: Row) {
        self.want(&row, -1);
        self.want(&row, 1);
        self.system.require_zero(row);
    }

    /// Requires that `op` runs on one side: its loops have a trip, and its conditions are met.
    pub fn require_runs(&mut self, op: Op, side: Side) {
        for facts in facts::around(self.ir, op) {
            self.take_in(&facts, side, |_| true);
        }
    }

    /// Takes in the facts that bear on the rows so far, so that copies of the model share the work.
    pub fn gather(&mut self) {
        while let Some((index, sign)) = self.wanted.pop_front() {
            let Unknown { term: Some(term), side, .. } = self.unknowns[index].clone() else {
                continue;
            };
            let bears = |fact: &Sum| fact.factor(&term).signum() == sign;
            if let Some(facts) = facts::about(self.ir, &term) {
                self.take_in(&facts, side, bears);
                if let Some((offset, step)) = &facts.multiple
                    && sign > 0
                {
                    let excess = self.row(offset, side) - self.fresh() * *step;
                    self.require_zero(excess);
                }
            }
        }
    }

    /// Whether the rows may all hold. `false` is certain.
    pub fn is_possible(self) -> bool {
        !self.refute(&mut MOST_CASES.clone())
    }

    /// A lower bound of `goal`. It stops looking for a better one on reaching `enough`.
    pub fn least(mut self, goal: &Row, enough: i64) -> Option<i64> {
        self.want(goal, 1);
        self.bound(goal, enough, &mut MOST_CASES.clone()).0
    }

    fn refute(mut self, fuel: &mut u32) -> bool {
        self.gather();
        if self.choices.is_empty() {
            return self.system.is_empty();
        }
        if self.system.clone().is_empty() {
            return true;
        }
        let cases = self.choices.remove(0);
        cases.into_iter().all(|row| self.case(row, fuel).is_some_and(|case| case.refute(fuel)))
    }

    /// As [`System::least`]: the worst bound of any case that can occur.
    fn bound(mut self, goal: &Row, enough: i64, fuel: &mut u32) -> (Option<i64>, bool) {
        self.gather();
        if self.choices.is_empty() {
            return self.system.least(goal);
        }
        let (plain, is_empty) = self.system.clone().least(goal);
        if is_empty || plain >= Some(enough) {
            return (plain, is_empty);
        }
        let mut worst: Option<i64> = None;
        for row in self.choices.remove(0) {
            let enough = worst.map_or(enough, |worst| worst.min(enough));
            match self.case(row, fuel).map(|case| case.bound(goal, enough, fuel)) {
                Some((_, true)) => {}
                Some((Some(least), _)) if Some(least) > plain => {
                    worst = Some(least.min(worst.unwrap_or(least)));
                }
                _ => return (plain, false),
            }
        }
        (worst.or(plain), worst.is_none())
    }

    fn case(&self, row: Row, fuel: &mut u32) -> Option<Self> {
        *fuel = fuel.checked_sub(1)?;
        let mut case = self.clone();
        case.require_nonnegative(row);
        Some(case)
    }

    fn unknown(&mut self, term: &Term, side: Side) -> usize {
        let is_inside = |value| self.scopes.iter().any(|&op| self.ir.is_defined_in(value, op));
        let side = if side != Side::Both && term.mentions(&is_inside) { side } else { Side::Both };
        let is_it = |known: &Unknown| known.side == side && known.term.as_ref() == Some(term);
        self.unknowns.iter().position(is_it).unwrap_or_else(|| {
            let sought = [self.unknowns.len() >= MOST_UNKNOWNS; 2];
            self.unknowns.push(Unknown { term: Some(term.clone()), side, sought });
            self.unknowns.len() - 1
        })
    }

    /// Asks for the facts in which the unknowns of `row` have `sign` times their signs in it.
    fn want(&mut self, row: &Row, sign: i64) {
        for &(index, factor) in row.terms() {
            let sign = sign * factor.signum();
            if !std::mem::replace(&mut self.unknowns[index].sought[usize::from(sign < 0)], true) {
                self.wanted.push_back((index, sign));
            }
        }
    }

    fn take_in(&mut self, facts: &Facts, side: Side, bears: impl Fn(&Sum) -> bool) {
        for fact in facts.nonnegative.iter().filter(|fact| bears(fact)) {
            let row = self.row(fact, side);
            self.require_nonnegative(row);
        }
        for choice in facts.choices.iter().filter(|choice| choice.iter().any(&bears)) {
            let rows: Vec<Row> = choice.iter().map(|case| self.row(case, side)).collect();
            if !self.choices.contains(&rows) {
                self.choices.push(rows);
            }
        }
    }
}
