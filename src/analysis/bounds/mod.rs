//! Value bounds: what is known about index values, for any input.
//!
//! An index is read as a [`Sum`] of [`Term`]s (`term`). Ops state linear facts about the terms that
//! they define and about the code inside them (`facts`): loops, `scf.if` and `affine.if`, minima and
//! divisions. All questions rest on those facts. [`Bounds`] bounds one sum, by substituting them in
//! turn (`chain`). A [`Model`] relates two runs of the code, for dependence analysis, and solves a
//! [`System`]. As in MLIR's value bounds, the arithmetic of sizes and subscripts is taken not to
//! overflow. That of a hash is not read at all.

mod chain;
mod facts;
mod model;
mod multiple;
mod slices;
mod system;
mod term;

use std::cell::OnceCell;
use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::ir::{AffineOp, Block, Ir, Mixed, Op, Value};
pub use facts::branch_condition;
use facts::{Context, Facts};
pub use model::{Model, Side};
pub use multiple::{is_multiple, is_multiple_of};
pub use slices::{are_disjoint, is_whole, is_whole_dim, same_slice};
pub use system::{Row, System};
pub use term::{Sum, Term, dim, is_count, lane_count, of_map, sum};

/// What holds anywhere in a function. Patterns ask the same few questions over and over.
#[derive(Default)]
struct Memo {
    about: FxHashMap<Value, Option<Arc<Facts>>>,
    /// What its owner says whenever a block runs.
    inside: FxHashMap<Block, Arc<Facts>>,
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
    context: OnceCell<Context>,
}

impl<'a> Bounds<'a> {
    /// What holds wherever the values are defined.
    pub fn new(ir: &'a Ir) -> Self {
        Self { ir, place: None, context: OnceCell::new() }
    }

    /// What holds when `op` runs: the loops around it have a trip, and the conditions are met.
    pub fn at(ir: &'a Ir, op: impl Into<Op>) -> Self {
        Self { place: Some(op.into()), ..Self::new(ir) }
    }

    /// Takes `fact` not to be negative.
    pub fn assuming(self, fact: Sum) -> Self {
        let mut context = self.context().clone();
        context.push(Arc::new(Facts::all([fact])));
        Self { context: context.into(), ..self }
    }

    pub fn lower(&self, sum: &Sum) -> Option<i64> {
        sum.as_const().or_else(|| self.least(sum.clone(), i64::MAX))
    }

    pub fn upper(&self, sum: &Sum) -> Option<i64> {
        sum.as_const().or_else(|| self.least(sum.clone() * -1, i64::MAX)?.checked_neg())
    }

    /// The one value that `sum` can have.
    pub fn constant(&self, sum: &Sum) -> Option<i64> {
        self.upper(sum).filter(|&most| self.at_most(&most.into(), sum))
    }

    pub fn is_nonnegative(&self, sum: &Sum) -> bool {
        sum.as_const().or_else(|| self.least(sum.clone(), 0)) >= Some(0)
    }

    pub fn at_most(&self, small: &Sum, large: &Sum) -> bool {
        let mut gap = Sum::combination(large, 1, small, -1);
        gap.constant = large.constant.saturating_sub(small.constant);
        gap.as_const().or_else(|| self.least(gap, 0)) >= Some(0)
    }

    pub fn equal(&self, left: &Sum, right: &Sum) -> bool {
        left == right || self.at_most(left, right) && self.at_most(right, left)
    }

    /// Whether each divisor in `sum` is surely positive. Facts about a quotient hold only then, and
    /// only then may it be used where the program would not have used it.
    pub fn is_defined(&self, sum: &Sum) -> bool {
        sum.terms().iter().all(|(term, _)| match term {
            Term::Nonlinear(op, both) => {
                self.is_defined(&both.0)
                    && self.is_defined(&both.1)
                    && (*op == AffineOp::Mul || self.at_most(&1.into(), &both.1))
            }
            _ => true,
        })
    }

    fn context(&self) -> &Context {
        self.context
            .get_or_init(|| self.place.map(|op| facts::around(self.ir, op)).unwrap_or_default())
    }

    /// A lower bound of `sum`. It stops looking for a better one on reaching `enough`.
    fn least(&self, sum: Sum, enough: i64) -> Option<i64> {
        chain::least(self.ir, self.context(), sum, enough)
    }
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
