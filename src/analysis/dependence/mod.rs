//! Which iterations of a loop touch the same element, and so must keep their order.
//!
//! Accesses to one buffer are compared subscript by subscript. Buffers that merely may overlap are
//! taken to be apart, and listed by [`Dependences::overlaps`] for the transform to test at run
//! time.

mod access;
mod conflict;
mod parallel;
mod stride;
mod system;

pub use access::{Access, ElementAccess, Span};
use conflict::{Conflict, Gap};
pub use parallel::{Independence, independence, is_parallel};
pub use stride::stride;

use super::effects::{self, may_alias, root_buffer};
use crate::diagnostic::{Error, Result};
use crate::dialects::scf::Loop;
use crate::dialects::{affine, memref};
use crate::ir::{Ir, Op, Traits, Value};

/// The accesses in one loop.
pub struct Dependences<'a> {
    ir: &'a Ir,
    scope: Loop,
    /// In source order.
    accesses: Vec<Access>,
}

/// Two accesses that may touch one element, the first before the second.
pub struct Dependence<'a> {
    pub first: &'a Access,
    pub second: &'a Access,
}

impl Dependence<'_> {
    /// The refusal of a change that `consequence` describes.
    pub fn refusal(&self, ir: &Ir, consequence: &str) -> Error {
        let does = |access: &Access| if access.writes { "writes" } else { "reads" };
        let (first, second) = (self.first, self.second);
        let (from, to) = (ir.name(first.op), ir.name(second.op));
        let error = Error::new(format!("the dependence from `{from}` to `{to}` {consequence}"));
        if first.op == second.op && first.writes == second.writes {
            return error.at(ir.span(first.op), "two iterations may write the same element here");
        }
        error.at(ir.span(first.op), format!("one iteration {} an element here", does(first))).at(
            ir.span(second.op),
            format!("and a later one may {} it here", does(second).trim_end_matches('s')),
        )
    }
}

enum Relation {
    Apart,
    /// Apart if a test at run time says so.
    Testable,
    Related,
}

impl<'a> Dependences<'a> {
    /// Refuses a loop that holds an op with unknown effects.
    pub fn of(ir: &'a Ir, scope: Loop) -> Result<Self> {
        if let Some(unknown) = effects::effects(ir, scope).find(|effect| effect.buffer.is_none()) {
            let name = ir.name(unknown.op);
            let error =
                ir.error(unknown.op, format!("the effects of `{name}` must keep their order"));
            let is_call = ir.is::<crate::dialects::func::Call>(unknown.op);
            return Err(if is_call { error.help("`inline` the call first") } else { error });
        }
        Ok(Self::of_known(ir, scope))
    }

    /// Leaves out the ops with unknown effects.
    pub fn of_known(ir: &'a Ir, scope: Loop) -> Self {
        let is_hint = |op| ir.is::<memref::Prefetch>(op) || ir.is::<affine::Prefetch>(op);
        let effects = effects::effects(ir, scope).filter(|effect| !is_hint(effect.op));
        let accesses = effects.filter_map(|effect| Access::of(ir, scope.0, effect)).collect();
        Self { ir, scope, accesses }
    }

    pub fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    /// Leaves out the accesses of `ops`.
    pub fn ignore(&mut self, ops: &[Op]) {
        self.accesses.retain(|access| !ops.contains(&access.op));
    }

    fn relation(&self, first: &Access, second: &Access) -> Relation {
        let ir = self.ir;
        let is_inside = |access: &Access| ir.is_defined_in(access.outside, self.scope);
        let is_private = |access: &Access| {
            let allocates = |op| ir.has(op, Traits::ALLOCATES);
            is_inside(access) && ir.defining_op(access.root).is_some_and(allocates)
        };
        if !(first.writes || second.writes) || is_private(first) && is_private(second) {
            return Relation::Apart;
        }
        if first.outside != second.outside && !may_alias(ir, first.outside, second.outside) {
            return Relation::Apart;
        }
        let is_one_buffer = root_buffer(ir, first.root) == root_buffer(ir, second.root);
        match is_one_buffer || is_inside(first) || is_inside(second) {
            true => Relation::Related,
            false => Relation::Testable,
        }
    }

    fn pairs(&self) -> impl Iterator<Item = (&Access, &Access)> {
        self.accesses
            .iter()
            .flat_map(|first| self.accesses.iter().map(move |second| (first, second)))
    }

    /// The memrefs that all answers take to be apart although they may not be, the written first.
    pub fn overlaps(&self) -> Vec<(Value, Value)> {
        let mut pairs = vec![];
        for (first, second) in self.pairs().filter(|(first, _)| first.writes) {
            let pair = (first.outside, second.outside);
            let is_new = !pairs.contains(&pair) && !pairs.contains(&(pair.1, pair.0));
            if is_new && matches!(self.relation(first, second), Relation::Testable) {
                pairs.push(pair);
            }
        }
        pairs
    }

    fn conflict(&self, first: &Access, second: &Access) -> Option<Conflict<'a>> {
        matches!(self.relation(first, second), Relation::Related)
            .then(|| Conflict::between(self.ir, self.scope.0, first, second))
    }

    /// Whether two accesses may touch one element, in any two iterations or in one.
    pub fn may_meet(&self, first: &Access, second: &Access) -> bool {
        self.conflict(first, second).is_some_and(|conflict| conflict.is_possible(&[]))
    }

    /// A pair that `breaks`. One that starts at a write explains a refusal best, so it comes first.
    fn find(&self, breaks: impl Fn(&Access, &Access, &Conflict) -> bool) -> Option<Dependence<'_>> {
        let starting = |writes| self.pairs().filter(move |(first, _)| first.writes == writes);
        let (first, second) = starting(true).chain(starting(false)).find(|(first, second)| {
            self.conflict(first, second).is_some_and(|conflict| breaks(first, second, &conflict))
        })?;
        Some(Dependence { first, second })
    }

    /// A dependence between two iterations of the loop. With `surely`, only one between accesses
    /// that are fully understood.
    pub fn carried(&self, surely: bool) -> Option<Dependence<'_>> {
        let inductions = self.scope.inductions(self.ir);
        self.find(|_, _, conflict| {
            (conflict.is_exact || !surely)
                && (0..inductions.len())
                    .any(|level| conflict.is_possible(&ahead(&inductions, level)))
        })
    }

    /// A dependence that breaks if `width` iterations at a time go through the body together, op by
    /// op. `inner_widths` gives the same for the inner loops, by induction variable, where it is
    /// not 1. With `at_once`, the iterations do not even keep their order within one op.
    pub fn against_lockstep(
        &self,
        width: i64,
        inner_widths: &[(Value, i64)],
        at_once: bool,
    ) -> Option<Dependence<'_>> {
        let ir = self.ir;
        let near = Gap { induction: self.scope.inductions(ir)[0], steps: 1..=width - 1 };
        self.find(|first, second, conflict| {
            let mut gaps = vec![near.clone()];
            let mut around: Vec<Op> =
                ir.ancestry(first.op).skip(1).take_while(|&op| op != self.scope.0).collect();
            around.retain(|&op| ir.has(op, Traits::LOOP) && ir.contains(op, second.op));
            for op in around.into_iter().rev() {
                let Some(axes) = ir.cast::<Loop>(op).and_then(|inner| inner.axes(ir)) else {
                    return conflict.is_possible(&gaps);
                };
                for induction in axes.into_iter().map(|axis| axis.induction) {
                    if conflict.is_possible(&[&gaps[..], &[Gap::earlier(induction)]].concat()) {
                        return true;
                    }
                    let width = inner_widths.iter().find(|inner| inner.0 == induction);
                    gaps.push(Gap { induction, steps: 0..=width.map_or(0, |inner| inner.1 - 1) });
                }
            }
            let overtakes = match first.op == second.op {
                true => at_once,
                // Both are items of `accesses`, which is in source order.
                false => std::ptr::from_ref(second) < std::ptr::from_ref(first),
            };
            overtakes && conflict.is_possible(&gaps)
        })
    }

    /// A dependence that breaks if the perfect nest of `inductions` takes the order `permuted`.
    pub fn against_order(
        &self,
        inductions: &[Value],
        permuted: &[Value],
    ) -> Option<Dependence<'_>> {
        self.find_reversed(inductions, |carrier| {
            let outer = permuted.iter().take_while(|&&other| other != inductions[carrier]);
            let reversed = |(level, &induction): (usize, &Value)| {
                let same = permuted[..level].iter().copied().map(Gap::same);
                same.chain([Gap::earlier(induction)]).collect()
            };
            outer.enumerate().map(reversed).collect()
        })
    }

    /// A dependence that breaks if loops over the tiles of `tiled` go around a perfect nest.
    pub fn against_tiling(&self, inductions: &[Value], tiled: &[Value]) -> Option<Dependence<'_>> {
        self.find_reversed(inductions, |carrier| {
            let inner = inductions[carrier + 1..].iter().filter(|inner| tiled.contains(inner));
            inner.map(|&induction| vec![Gap::earlier(induction)]).collect()
        })
    }

    /// `reversals` gives the ways in which a dependence carried at some level can end up reversed.
    fn find_reversed(
        &self,
        inductions: &[Value],
        reversals: impl Fn(usize) -> Vec<Vec<Gap>>,
    ) -> Option<Dependence<'_>> {
        let cases = (0..inductions.len()).flat_map(|carrier| {
            reversals(carrier)
                .into_iter()
                .map(move |gaps| [ahead(inductions, carrier), gaps].concat())
        });
        let cases: Vec<Vec<Gap>> = cases.collect();
        self.find(|_, _, conflict| cases.iter().any(|gaps| conflict.is_possible(gaps)))
    }
}

/// The second access is in a later iteration of loop `level`, and in the same of those around it.
fn ahead(inductions: &[Value], level: usize) -> Vec<Gap> {
    let outer = inductions[..level].iter().copied().map(Gap::same);
    outer.chain([Gap::later(inductions[level])]).collect()
}
