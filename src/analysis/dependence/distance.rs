//! Dependences as distance vectors: how many iterations of each loop lie between the two accesses.

use super::{Dependence, Dependences, Gap, ahead};
use crate::analysis::bounds::{Sum, Term};
use crate::dialects::scf::Axis;
use crate::ir::{AffineOp, Op, Value};

/// The range of a number of iterations. An end that is `None` is not known.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Distance {
    pub least: Option<i64>,
    pub most: Option<i64>,
}

impl Distance {
    /// The direction in the usual notation, where `<` says that the second access comes later.
    pub fn direction(self) -> &'static str {
        match (self.least.map(i64::signum), self.most.map(i64::signum)) {
            (Some(1), _) => "<",
            (_, Some(-1)) => ">",
            (Some(0), Some(0)) => "=",
            (Some(0), _) => "<=",
            (_, Some(0)) => ">=",
            _ => "*",
        }
    }
}

/// The instances of a dependence that one loop carries, or that none does.
pub struct DistanceVector<'a> {
    pub dependence: Dependence<'a>,
    /// The induction variables of the loops around both accesses, outermost first.
    pub inductions: Vec<Value>,
    pub distances: Vec<Distance>,
}

impl Dependences<'_> {
    /// One vector for each pair of accesses and each loop that may carry a dependence between them,
    /// and one of zeros where they may meet within an iteration.
    pub fn vectors(&self) -> Vec<DistanceVector<'_>> {
        let mut vectors = vec![];
        for (first, second) in self.pairs() {
            let Some(conflict) = self.conflict(first, second) else { continue };
            let axes = self.axes_around(first.op, second.op);
            let inductions: Vec<Value> = axes.iter().map(|axis| axis.induction).collect();
            let carried = (0..axes.len()).map(|level| ahead(&inductions, level));
            let within = Self::precedes(first, second)
                .then(|| inductions.iter().copied().map(Gap::same).collect());
            for gaps in carried.chain(within).filter(|gaps| conflict.is_possible(gaps)) {
                let distance = |axis: &Axis| {
                    let end = |sign: i64| {
                        let index = Sum::atom(Term::Value(axis.induction)) * sign;
                        let least = conflict.least_excess(&gaps, &index, &index)?;
                        let steps = match axis.step.as_static() {
                            Some(step) => AffineOp::FloorDiv.apply(least, step)?,
                            None => least.min(1),
                        };
                        steps.checked_mul(sign)
                    };
                    Distance { least: end(1), most: end(-1) }
                };
                vectors.push(DistanceVector {
                    dependence: Dependence { first, second },
                    inductions: inductions.clone(),
                    distances: axes.iter().map(distance).collect(),
                });
            }
        }
        vectors
    }

    /// The axes of the loops in scope that hold both ops, outermost first.
    fn axes_around(&self, first: Op, second: Op) -> Vec<Axis> {
        let loops = self.loops_around(first, second).into_iter();
        loops.filter_map(|op| self.axes_of(op)).flatten().collect()
    }
}
