//! Linear constraints over the integers, solved by Fourier-Motzkin elimination.
//!
//! Equalities go first, each by substituting for one unknown, which is exact. Then one unknown at a
//! time is projected away, by adding each of its lower bounds to each of its upper bounds. Every
//! row is divided by its common factor and rounded, which cuts off most fractional solutions.
//!
//! Invariant: a step only ever weakens the system. A row with large numbers is dropped, and so is a
//! projection with too many rows. So "empty" and every bound are certain, while "not empty" may
//! rest on a solution in fractions.

use smallvec::{SmallVec, smallvec};

use crate::ir::Linear;

/// A projection that would make more inequalities than this drops the unknown's bounds instead.
const MOST_ROWS: usize = 400;
/// Within these, combining two rows cannot overflow.
const LARGEST_FACTOR: u64 = 1 << 20;
const LARGEST_CONSTANT: u64 = 1 << 41;

/// A sum of multiples of unknowns, which are numbered from 0.
pub type Row = Linear<usize>;

#[derive(Clone, Default)]
pub struct System {
    zero: Vec<Row>,
    nonnegative: Vec<Row>,
    /// One more than the largest unknown.
    width: usize,
    has_contradiction: bool,
}

/// How an unknown is bounded from one side.
#[derive(Clone, Copy, Default)]
struct Tally {
    rows: usize,
    has_large_factor: bool,
}

pub(super) fn is_small<A: Clone + Ord>(row: &Linear<A>) -> bool {
    row.constant.unsigned_abs() <= LARGEST_CONSTANT
        && row.terms().iter().all(|term| term.1.unsigned_abs() <= LARGEST_FACTOR)
}

/// Divides `row` by the common factor of its terms, rounding down. Says whether nothing was lost.
fn tighten(row: &mut Row) -> bool {
    let (constant, divisor) = (row.constant, row.reduce());
    row.constant = if divisor == 1 { constant } else { constant.div_euclid(divisor) };
    row.constant.wrapping_mul(divisor) == constant
}

impl System {
    pub fn require_nonnegative(&mut self, mut row: Row) {
        tighten(&mut row);
        let Some(&(last, _)) = row.terms().last() else {
            return self.has_contradiction |= row.constant < 0;
        };
        self.width = self.width.max(last + 1);
        match self.nonnegative.iter_mut().find(|known| known.terms() == row.terms()) {
            _ if !is_small(&row) => {}
            Some(known) => known.constant = known.constant.min(row.constant),
            None => self.nonnegative.push(row),
        }
    }

    pub fn require_zero(&mut self, mut row: Row) {
        let has_solution = tighten(&mut row);
        match row.terms().last() {
            Some(&(last, _)) if has_solution => {
                self.width = self.width.max(last + 1);
                self.zero.extend(Some(row).filter(is_small));
            }
            _ => self.has_contradiction |= !has_solution || row.constant != 0,
        }
    }

    /// The rows that are not negative.
    pub fn inequalities(&self) -> &[Row] {
        &self.nonnegative
    }

    /// Whether there surely is no solution.
    pub fn is_empty(mut self) -> bool {
        self.project(None);
        self.has_contradiction
    }

    /// A lower bound of `goal`, and whether there surely is no solution.
    pub fn least(mut self, goal: &Row) -> (Option<i64>, bool) {
        let bound = self.width.max(goal.terms().last().map_or(0, |term| term.0 + 1));
        self.require_nonnegative(Row::atom(bound).above(goal, 0));
        self.project(Some(bound));
        (self.nonnegative.first().map(|row| -row.constant), self.has_contradiction)
    }

    /// Projects `unknown` out of the inequalities.
    pub fn eliminate(&mut self, unknown: usize) {
        let bounds = self.nonnegative.extract_if(.., |row| row.factor(&unknown) != 0);
        let (lower, upper): (SmallVec<[Row; 4]>, SmallVec<[Row; 4]>) =
            bounds.partition(|row| row.factor(&unknown) > 0);
        if self.nonnegative.len() + lower.len() * upper.len() > MOST_ROWS {
            return;
        }
        for (lower, upper) in lower.iter().flat_map(|lower| upper.iter().map(move |it| (lower, it)))
        {
            let (rising, falling) = (lower.factor(&unknown), -upper.factor(&unknown));
            self.require_nonnegative(Row::combination(lower, falling, upper, rising));
        }
    }

    /// Eliminates all unknowns but `kept`, which no equality may mention. Without one to keep, it
    /// stops at the first contradiction.
    fn project(&mut self, kept: Option<usize>) {
        self.substitute_equalities();
        while kept.is_some() || !self.has_contradiction {
            let mut tallies: SmallVec<[[Tally; 2]; 16]> = smallvec![Default::default(); self.width];
            for &(unknown, factor) in self.nonnegative.iter().flat_map(Row::terms) {
                let tally = &mut tallies[unknown][usize::from(factor < 0)];
                tally.rows += 1;
                tally.has_large_factor |= factor.abs() > 1;
            }
            // A row says nothing about the others if one of its unknowns can grow freely.
            let is_free = |&(unknown, factor): &(usize, i64)| {
                tallies[unknown][usize::from(factor > 0)].rows == 0 && Some(unknown) != kept
            };
            let before = self.nonnegative.len();
            self.nonnegative.retain(|row| !row.terms().iter().any(is_free));
            if self.nonnegative.len() < before {
                continue;
            }
            // With factors of 1 on either side, the projection is exact in integers.
            let cost = |&unknown: &usize| {
                let [lower, upper] = tallies[unknown];
                (lower.has_large_factor && upper.has_large_factor, lower.rows * upper.rows)
            };
            let left = (0..self.width).filter(|&it| Some(it) != kept && tallies[it][0].rows > 0);
            match left.min_by_key(cost) {
                Some(unknown) => self.eliminate(unknown),
                None => return,
            }
        }
    }

    /// Where an equality has no factor of 1, a change of unknown shrinks its factors as in Euclid's
    /// algorithm, until it has.
    fn substitute_equalities(&mut self) {
        while let Some(row) = self.zero.pop() {
            let smallest = row.terms().iter().min_by_key(|term| term.1.abs());
            let &(pivot, factor) = smallest.expect("only rows with terms are kept");
            // What to add to the pivot wherever it stands.
            let change = if factor.abs() == 1 {
                row * -factor
            } else {
                let mut change = Row::constant(0);
                for (other, times) in row.terms().iter().filter(|term| term.0 != pivot) {
                    change.add_term(other, -(times / factor));
                }
                self.zero.push(row);
                change
            };
            let mentions = |row: &mut Row| row.factor(&pivot) != 0;
            let changed = |row: Row| Row::combination(&row, 1, &change, row.factor(&pivot));
            let zero: Vec<Row> = self.zero.extract_if(.., mentions).map(changed).collect();
            let others: Vec<Row> = self.nonnegative.extract_if(.., mentions).map(changed).collect();
            zero.into_iter().for_each(|row| self.require_zero(row));
            others.into_iter().for_each(|row| self.require_nonnegative(row));
        }
    }
}
