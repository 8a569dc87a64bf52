//! Value bounds: what is known about index values, for any input.
//!
//! An index is read as a [`Sum`] of [`Term`]s. To bound a sum, its last-defined term is eliminated
//! with what is known about that term, and so on back to a constant. Index arithmetic is taken not
//! to overflow, as it is in MLIR.

mod facts;
mod multiple;
mod slices;
mod term;

use std::cell::{Cell, OnceCell};
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::ir::{Block, Ir, Mixed, Op, Value};
use facts::{Facts, Knowledge};
pub use multiple::is_multiple;
pub use slices::{are_disjoint, is_whole, is_whole_dim, same_slice};
pub use term::{Sum, Term, dim, lane_count, of_map, sum};

/// How many eliminations one question may try.
const FUEL: u32 = 256;
/// Past these, scaling one sum by another's factor could overflow.
const LARGEST_FACTOR: u64 = 1 << 20;
const LARGEST_CONSTANT: u64 = 1 << 40;

/// What holds anywhere in a function. Patterns ask the same few questions over and over.
#[derive(Default)]
struct Memo {
    knowledge: FxHashMap<Value, Option<Arc<Knowledge>>>,
    /// What its owner says whenever a block runs.
    inside: FxHashMap<Block, Facts>,
    at_most: FxHashMap<(Mixed, Mixed), bool>,
}

/// The entry for `key` in one table of the memo, which `find` makes if there is none.
fn remembered<K: Hash + Eq, T: Clone>(
    ir: &Ir,
    table: fn(&mut Memo) -> &mut FxHashMap<K, T>,
    key: K,
    find: impl FnOnce() -> T,
) -> T {
    ir.with_index_memo(|memo| table(memo).get(&key).cloned()).unwrap_or_else(|| {
        let found = find();
        ir.with_index_memo(|memo| table(memo).insert(key, found.clone()));
        found
    })
}

/// Answers questions about sums, at one place in the program or at any.
pub struct Bounds<'a> {
    ir: &'a Ir,
    place: Option<Op>,
    /// Sums that are not negative at `place`.
    facts: OnceCell<SmallVec<[Facts; 4]>>,
    fuel: Cell<u32>,
}

impl<'a> Bounds<'a> {
    /// What holds wherever the values are defined.
    pub fn new(ir: &'a Ir) -> Self {
        Self { ir, place: None, facts: OnceCell::new(), fuel: Cell::new(0) }
    }

    /// What holds when `op` runs: the loops around it have a trip, and the conditions are met.
    pub fn at(ir: &'a Ir, op: impl Into<Op>) -> Self {
        Self { place: Some(op.into()), ..Self::new(ir) }
    }

    /// Takes `fact` not to be negative.
    pub fn assuming(self, fact: Sum) -> Self {
        let facts: SmallVec<_> = self.facts().iter().cloned().chain([[fact].into()]).collect();
        Self { facts: facts.into(), ..self }
    }

    pub fn lower(&self, sum: &Sum) -> Option<i64> {
        self.fuel.set(FUEL);
        self.search(sum.clone(), i64::MAX)
    }

    pub fn upper(&self, sum: &Sum) -> Option<i64> {
        sum.as_const().or_else(|| self.lower(&(sum.clone() * -1))?.checked_neg())
    }

    /// The one value that `sum` can have.
    pub fn constant(&self, sum: &Sum) -> Option<i64> {
        self.upper(sum).filter(|&most| self.at_most(&most.into(), sum))
    }

    pub fn is_nonnegative(&self, sum: &Sum) -> bool {
        self.reaches_zero(sum.clone())
    }

    fn reaches_zero(&self, sum: Sum) -> bool {
        self.fuel.set(FUEL);
        self.search(sum, 0).is_some_and(|least| least >= 0)
    }

    pub fn at_most(&self, small: &Sum, large: &Sum) -> bool {
        let mut gap = Sum::combination(large, 1, small, -1);
        gap.constant = large.constant.saturating_sub(small.constant);
        self.reaches_zero(gap)
    }

    pub fn equal(&self, left: &Sum, right: &Sum) -> bool {
        left == right || self.at_most(left, right) && self.at_most(right, left)
    }

    fn facts(&self) -> &[Facts] {
        self.facts
            .get_or_init(|| self.place.map(|op| facts::around(self.ir, op)).unwrap_or_default())
    }

    /// A lower bound of `sum`. It stops looking for a better one on reaching `enough`.
    fn search(&self, mut sum: Sum, enough: i64) -> Option<i64> {
        if let Some(known) = sum.as_const() {
            return Some(known);
        }
        self.fuel.set(self.fuel.get().checked_sub(1)?);
        let (constant, divisor) = (sum.constant, sum.reduce());
        let enough = ceil_div(enough.saturating_sub(constant), divisor);
        self.eliminate(&sum, enough)?.checked_mul(divisor)?.checked_add(constant)
    }

    fn eliminate(&self, sum: &Sum, enough: i64) -> Option<i64> {
        let (term, factor) = term::latest(self.ir, sum).filter(|_| is_small(sum))?;
        facts::about(self, term, |known| self.substitute(sum, (term, factor), known, enough))
    }

    /// Tries each fact about `term` in its place.
    fn substitute(
        &self,
        sum: &Sum,
        (term, factor): (&Term, i64),
        Knowledge { nonnegative, one_of }: &Knowledge,
        enough: i64,
    ) -> Option<i64> {
        let mut best = None;
        let here = self.facts().iter().map(|facts| (&**facts, true));
        for (facts, is_about_any) in here.chain([(&nonnegative[..], false)]) {
            for fact in facts {
                let scale = fact.factor(term).wrapping_mul(factor.signum());
                let is_latest = || term::latest(self.ir, fact).is_some_and(|last| last.0 == term);
                if scale <= 0 || !is_small(fact) || is_about_any && !is_latest() {
                    continue;
                }
                let rest = Sum::combination(sum, scale, fact, -factor.abs());
                let least = self.search(rest, enough.saturating_mul(scale));
                best = best.max(least.map(|least| ceil_div(least, scale)));
                if best >= Some(enough) {
                    return best;
                }
            }
        }
        if one_of.is_empty() {
            return best;
        }
        let mut others = sum.clone();
        others.add_term(term, -factor);
        let mut worst = None;
        for case in one_of {
            let replaced = is_small(case).then(|| Sum::combination(&others, 1, case, factor));
            match replaced.and_then(|replaced| self.search(replaced, enough)) {
                Some(least) if Some(least) > best => {
                    worst = Some(least.min(worst.unwrap_or(least)))
                }
                _ => return best,
            }
        }
        best.max(worst)
    }
}

fn is_small(sum: &Sum) -> bool {
    sum.constant.unsigned_abs() <= LARGEST_CONSTANT
        && sum.terms().iter().all(|term| term.1.unsigned_abs() <= LARGEST_FACTOR)
}

fn ceil_div(value: i64, positive: i64) -> i64 {
    if positive == 1 {
        return value;
    }
    value.div_euclid(positive) + i64::from(value.rem_euclid(positive) != 0)
}

pub fn is_nonnegative(ir: &Ir, sum: &Sum) -> bool {
    Bounds::new(ir).is_nonnegative(sum)
}

pub fn lower_bound(ir: &Ir, sum: &Sum) -> Option<i64> {
    Bounds::new(ir).lower(sum)
}

pub fn upper_bound(ir: &Ir, sum: &Sum) -> Option<i64> {
    Bounds::new(ir).upper(sum)
}

/// An index in any of the forms that callers have at hand.
pub trait IntoSum {
    fn into_sum(self, ir: &Ir) -> Sum;
    fn as_mixed(&self) -> Option<Mixed>;
}

impl<T: Into<Mixed> + Copy> IntoSum for T {
    fn as_mixed(&self) -> Option<Mixed> {
        Some((*self).into())
    }

    fn into_sum(self, ir: &Ir) -> Sum {
        sum(ir, self)
    }
}

impl IntoSum for &Sum {
    fn as_mixed(&self) -> Option<Mixed> {
        self.as_const().map(Mixed::Static)
    }

    fn into_sum(self, _: &Ir) -> Sum {
        self.clone()
    }
}

pub fn at_most(ir: &Ir, small: impl IntoSum, large: impl IntoSum) -> bool {
    let key = small.as_mixed().zip(large.as_mixed());
    let prove = || Bounds::new(ir).at_most(&small.into_sum(ir), &large.into_sum(ir));
    match key {
        Some((Mixed::Static(small), Mixed::Static(large))) => small <= large,
        Some(key) => remembered(ir, |memo| &mut memo.at_most, key, prove),
        None => prove(),
    }
}

pub fn equal(ir: &Ir, left: impl IntoSum, right: impl IntoSum) -> bool {
    left.as_mixed().is_some_and(|left| Some(left) == right.as_mixed())
        || Bounds::new(ir).equal(&left.into_sum(ir), &right.into_sum(ir))
}
