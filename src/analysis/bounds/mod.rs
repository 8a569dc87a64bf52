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

use crate::ir::{Ir, Mixed, Op, Value};
use facts::Knowledge;
pub use multiple::is_multiple;
pub use slices::{is_whole, is_whole_dim, same_slice};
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
    facts: OnceCell<Vec<Sum>>,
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
        let facts = [self.facts(), &[fact]].concat();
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
        self.fuel.set(FUEL);
        self.search(sum.clone(), 0).is_some_and(|least| least >= 0)
    }

    pub fn at_most(&self, small: &Sum, large: &Sum) -> bool {
        let mut gap = large.clone().plus_multiple(small, -1);
        gap.constant = large.constant.saturating_sub(small.constant);
        self.is_nonnegative(&gap)
    }

    pub fn equal(&self, left: &Sum, right: &Sum) -> bool {
        left == right || self.at_most(left, right) && self.at_most(right, left)
    }

    fn facts(&self) -> &[Sum] {
        self.facts.get_or_init(|| self.place.map_or(vec![], |op| facts::around(self.ir, op)))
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
        static NOTHING: Knowledge = Knowledge { nonnegative: vec![], one_of: vec![] };
        let knowledge = facts::about(self, term);
        let Knowledge { nonnegative, one_of } = knowledge.as_deref().unwrap_or(&NOTHING);
        let here = self.facts().iter().filter(|fact| {
            fact.factor(term) != 0 && term::latest(self.ir, fact).is_some_and(|last| last.0 == term)
        });
        let mut best = None;
        for fact in here.chain(nonnegative).filter(|fact| is_small(fact)) {
            let scale = fact.factor(term) * factor.signum();
            if scale > 0 {
                let rest = (sum.clone() * scale).plus_multiple(fact, -factor.abs());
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
            let replaced = is_small(case).then(|| others.clone().plus_multiple(case, factor));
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
        Some(key) => remembered(ir, |memo| &mut memo.at_most, key, prove),
        None => prove(),
    }
}

pub fn equal(ir: &Ir, left: impl IntoSum, right: impl IntoSum) -> bool {
    Bounds::new(ir).equal(&left.into_sum(ir), &right.into_sum(ir))
}
