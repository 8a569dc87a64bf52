//! Whether a new order of the statements keeps every dependence.
//!
//! A schedule gives each access a *time*: a list of sums over its induction variables. Accesses run
//! in the lexicographic order of their times, and in their old order where those are equal. So one
//! question serves every transform that moves whole statements.

use super::{Access, Dependence, Dependences, ElementAccess, Gap, ahead};
use crate::analysis::bounds::{Sum, Term};
use crate::analysis::reduction::{self, Reduction};
use crate::ir::{Op, Value};

impl Dependences<'_> {
    /// From here on, two updates of one element such as `x[i] += ..` may swap if their kind allows
    /// another order. That is sound only for transforms that keep each update in one piece.
    /// Returns the updates, for [`Reduction::allow_reordering`].
    pub fn let_updates_commute(&mut self) -> Vec<Reduction> {
        let (ir, mut found) = (self.ir, vec![]);
        for store in self.accesses.iter().filter(|access| access.writes) {
            let Some(store) = ir.cast::<ElementAccess>(store.op) else { continue };
            let Some((load, update)) = reduction::update(ir, store) else { continue };
            if update.is_reorderable(ir, ir.ty(ir.result(load))) {
                self.updates.extend([load, store.0].map(|op| (op, update.combiner)));
                found.push(update);
            }
        }
        found
    }

    /// The ways in which `first` can run before `second`. Only the `depth` outermost loops around
    /// both are told apart.
    fn orders(&self, first: &Access, second: &Access, depth: usize) -> Vec<Vec<Gap>> {
        let loops = self.loops_around(first.op, second.op);
        let axes: Vec<_> = loops.iter().take(depth).map_while(|&op| self.axes_of(op)).collect();
        let inductions: Vec<Value> = axes.iter().flatten().map(|axis| axis.induction).collect();
        let within = (axes.len() < loops.len() || Self::precedes(first, second))
            .then(|| inductions.iter().copied().map(Gap::same).collect());
        (0..inductions.len()).map(|level| ahead(&inductions, level)).chain(within).collect()
    }

    /// Whether `second` may touch an element that `first` has touched before.
    pub fn may_follow(&self, first: &Access, second: &Access) -> bool {
        self.conflict(first, second).is_some_and(|conflict| {
            self.orders(first, second, 1).iter().any(|gaps| conflict.is_possible(gaps))
        })
    }

    /// A dependence that breaks if each access runs at its `time`. Times mention only the `depth`
    /// outermost loops around the accesses.
    pub fn against_schedule(
        &self,
        depth: usize,
        time: impl Fn(Op) -> Vec<Sum>,
    ) -> Option<Dependence<'_>> {
        self.find(|first, second, conflict| {
            let times = [time(first.op), time(second.op)];
            let mut orders = self.orders(first, second, depth).into_iter();
            orders.any(|gaps| conflict.may_overtake(&gaps, &times[0], &times[1]))
        })
    }

    /// By how much the second of two loops must lag behind the first, so that they can be fused.
    /// The error is a dependence that no lag is known to satisfy.
    pub fn lag(&self, inductions: [Value; 2]) -> Result<i64, Dependence<'_>> {
        let [early, late] = inductions.map(|induction| Sum::atom(Term::Value(induction)));
        let is_early = |access: &Access| self.ir.contains(self.scopes[0], access.op);
        let mut lag = 0;
        for (first, second) in self.pairs().filter(|pair| is_early(pair.0) && !is_early(pair.1)) {
            let conflict = self.conflict(first, second);
            if let Some(conflict) = conflict.filter(|conflict| conflict.is_possible(&[])) {
                let least = conflict.least_excess(&[], &early, &late);
                lag = lag.max(least.ok_or(Dependence { first, second })?.saturating_neg());
            }
        }
        Ok(lag)
    }
}
