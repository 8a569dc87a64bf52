//! Which iterations of a loop touch the same element, and so must keep their order.
//!
//! Each access is a span of subscripts in the buffer behind its views. Two accesses conflict if a
//! [`Model`](super::bounds::Model) of two runs of the loop can make those meet; a question about a
//! transform adds how far apart the two runs are. Subscripts are compared one by one, or as
//! addresses where several may name one element.
//!
//! Buffers that merely may overlap, each other or themselves, are taken not to, and listed by
//! [`Dependences::overlaps`] for the transform to test at run time.

mod access;
mod conflict;
mod distance;
mod flat;
mod parallel;
mod schedule;
mod stride;
mod tensors;

pub use access::{Access, ElementAccess, Span};
use conflict::{Conflict, Gap};
pub use distance::{Distance, DistanceVector};
pub use parallel::{Independence, independence, is_parallel};
pub use stride::{open_distance, stride};
pub use tensors::{Threaded, updated_tensor};

use rustc_hash::FxHashMap;

use super::bounds::{Sum, Term};
use super::effects::{self, may_alias, root_buffer};
use super::self_overlap::SelfOverlap;
use crate::diagnostic::{Error, Result};
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::{Axis, Loop};
use crate::dialects::{affine, memref};
use crate::ir::{Ir, Op, Traits, Value};

/// The accesses in one loop, or in some ops of one block.
pub struct Dependences<'a> {
    ir: &'a Ir,
    scopes: Vec<Op>,
    /// In source order.
    accesses: Vec<Access>,
    /// The loads and stores of the updates that may commute, each with its kind.
    updates: FxHashMap<Op, Combiner>,
    /// Ops whose dependences on each other are the caller's concern.
    exempt: Vec<Op>,
}

/// How iterations that go through a loop's body together take turns.
#[derive(Clone, Copy, PartialEq)]
pub enum Pace {
    /// They do not even keep their order within one op.
    AtOnce,
    /// Each op runs for one iteration after another.
    ByOp,
    /// So does each stretch of ops that have no regions.
    ByStretch,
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
        Self::among(ir, &[scope.0])
    }

    /// The same for ops of one block, in their order, during one run of that block.
    pub fn among(ir: &'a Ir, scopes: &[Op]) -> Result<Self> {
        let mut effects = scopes.iter().flat_map(|&scope| effects::effects(ir, scope));
        if let Some(unknown) = effects.find(|effect| effect.buffer.is_none()) {
            let name = ir.name(unknown.op);
            let error =
                ir.error(unknown.op, format!("the effects of `{name}` must keep their order"));
            let is_call = ir.is::<crate::dialects::func::Call>(unknown.op);
            return Err(if is_call { error.help("`inline` the call first") } else { error });
        }
        Ok(Self::known_among(ir, scopes))
    }

    /// Leaves out the ops with unknown effects.
    pub fn of_known(ir: &'a Ir, scope: Loop) -> Self {
        Self::known_among(ir, &[scope.0])
    }

    fn known_among(ir: &'a Ir, scopes: &[Op]) -> Self {
        let is_hint = |op| ir.is::<memref::Prefetch>(op) || ir.is::<affine::Prefetch>(op);
        let of_scope = |&scope: &Op| {
            let effects = effects::effects(ir, scope).filter(move |effect| !is_hint(effect.op));
            effects.filter_map(move |effect| Access::of(ir, scope, effect))
        };
        let accesses = scopes.iter().flat_map(of_scope).collect();
        Self { ir, scopes: scopes.into(), accesses, updates: FxHashMap::default(), exempt: vec![] }
    }

    /// The loop that the questions about iterations are about.
    fn scope(&self) -> Loop {
        Loop(self.scopes[0])
    }

    fn is_inside(&self, value: Value) -> bool {
        self.scopes.iter().any(|&scope| self.ir.is_defined_in(value, scope))
    }

    /// The ops in scope that may run both `first` and `second` several times, outermost first.
    fn loops_around(&self, first: Op, second: Op) -> Vec<Op> {
        let ir = self.ir;
        let is_in_scope = |&op: &Op| self.scopes.iter().any(|&scope| ir.contains(scope, op));
        let mut around: Vec<Op> = ir.ancestry(first).skip(1).take_while(is_in_scope).collect();
        around.retain(|&op| ir.has(op, Traits::LOOP) && ir.contains(op, second));
        around.reverse();
        around
    }

    fn axes_of(&self, op: Op) -> Option<Vec<Axis>> {
        self.ir.cast::<Loop>(op)?.axes(self.ir)
    }

    /// Whether `first` stands before `second`. Both are items of `accesses`.
    fn precedes(first: &Access, second: &Access) -> bool {
        std::ptr::from_ref(first) < std::ptr::from_ref(second)
    }

    /// Whether the constraints say all that there is to say about where and when `access` runs.
    fn is_understood(&self, access: &Access) -> bool {
        let ir = self.ir;
        let is_clear = |value| {
            !self.is_inside(value)
                || Axis::of(ir, value).is_some()
                || ir.defined_by::<affine::Min>(value).is_some()
        };
        let is_linear = |sum: &Sum| {
            sum.terms().iter().all(|(term, _)| match term {
                Term::Nonlinear(_, both) if both.1.as_const().is_none() => false,
                _ => !term.mentions(&|value| !is_clear(value)),
            })
        };
        let is_plain = |op| {
            let bounds = |axis: Axis| [axis.lower, axis.upper];
            let is_counted = |axes: Vec<Axis>| {
                let mut maps = axes.into_iter().flat_map(bounds);
                maps.all(|map| super::bounds::of_map(ir, &map).iter().all(is_linear))
            };
            self.axes_of(op).is_some_and(is_counted)
                || ir.is::<affine::If>(op)
                || ir.has(op, Traits::TERMINATOR)
        };
        let mut sums =
            access.spans.iter().flatten().flat_map(|it| it.counts.iter().chain([&it.start]));
        sums.all(is_linear)
            && ir
                .ancestry(access.op)
                .skip(1)
                .take_while(|op| !self.scopes.contains(op))
                .all(is_plain)
    }

    pub fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    /// Leaves out the accesses of `ops`.
    pub fn ignore(&mut self, ops: &[Op]) {
        self.accesses.retain(|access| !ops.contains(&access.op));
    }

    /// Leaves out the dependences between any two of `ops`.
    pub fn ignore_among(&mut self, ops: &[Op]) {
        self.exempt = ops.into();
    }

    /// Takes in the accesses to the [`Threaded`] tensors that the loop carries. Says whether there
    /// are any.
    pub fn include_tensors(&mut self) -> bool {
        let (ir, target, before) = (self.ir, self.scope(), self.accesses.len());
        let all = (0..ir.results(target).len()).filter_map(|at| Threaded::of(ir, target, at));
        self.accesses.extend(all.flat_map(|threaded| threaded.accesses));
        self.accesses.len() > before
    }

    fn relation(&self, first: &Access, second: &Access) -> Relation {
        let ir = self.ir;
        if ir.ty(first.root).is_tensor() || ir.ty(second.root).is_tensor() {
            let meet = first.root == second.root && (first.writes || second.writes);
            return if meet { Relation::Related } else { Relation::Apart };
        }
        let is_inside = |access: &Access| self.is_inside(access.outside);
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
    /// A memref that is paired with itself is taken to have distinct elements.
    pub fn overlaps(&self) -> Vec<(Value, Value)> {
        let mut pairs = vec![];
        for (first, second) in self.pairs().filter(|(first, _)| first.writes) {
            let pair = (first.outside, second.outside);
            let is_new = !pairs.contains(&pair) && !pairs.contains(&(pair.1, pair.0));
            if is_new && matches!(self.relation(first, second), Relation::Testable) {
                pairs.push(pair);
            }
        }
        for root in self.accesses.iter().filter(|access| access.writes).map(|access| access.root) {
            let is_doubtful = SelfOverlap::of(self.ir, root) == SelfOverlap::Testable;
            if is_doubtful && !self.is_inside(root) && !pairs.contains(&(root, root)) {
                pairs.push((root, root));
            }
        }
        pairs
    }

    fn conflict(&self, first: &Access, second: &Access) -> Option<Conflict<'a>> {
        let [one, other] = [first, second].map(|access| self.updates.get(&access.op));
        let commute = one.is_some() && one == other && first.memref == second.memref;
        let is_exempt = [first, second].iter().all(|access| self.exempt.contains(&access.op));
        (!commute && !is_exempt && matches!(self.relation(first, second), Relation::Related))
            .then(|| Conflict::between(self.ir, &self.scopes, first, second))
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

    /// Two accesses that may touch one element, whose ops pass `test`.
    pub fn between(&self, test: impl Fn(Op, Op) -> bool) -> Option<Dependence<'_>> {
        self.find(|first, second, conflict| test(first.op, second.op) && conflict.is_possible(&[]))
    }

    /// A dependence between two iterations of the loop. With `surely`, only one between accesses
    /// that are fully understood.
    pub fn carried(&self, surely: bool) -> Option<Dependence<'_>> {
        let inductions = self.scope().inductions(self.ir);
        self.find(|first, second, conflict| {
            (!surely
                || conflict.is_exact && self.is_understood(first) && self.is_understood(second))
                && (0..inductions.len())
                    .any(|level| conflict.is_possible(&ahead(&inductions, level)))
        })
    }

    /// A dependence that breaks if `width` iterations at a time go through the body together.
    /// `inner_widths` gives the same for the inner loops, by induction variable, where it is not 1.
    pub fn against_lockstep(
        &self,
        width: i64,
        inner_widths: &[(Value, i64)],
        pace: Pace,
    ) -> Option<Dependence<'_>> {
        let ir = self.ir;
        let near = Gap { induction: self.scope().inductions(ir)[0], steps: 1..=width - 1 };
        self.find(|first, second, conflict| {
            let mut gaps = vec![near.clone()];
            for op in self.loops_around(first.op, second.op).into_iter().skip(1) {
                let Some(axes) = self.axes_of(op) else {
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
            let overtakes = match pace {
                _ if first.op == second.op => pace == Pace::AtOnce,
                Pace::ByStretch if is_one_stretch(ir, second.op, first.op) => false,
                _ => Self::precedes(second, first),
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

/// Whether `last` follows `first` in one block, and no op from one to the other has a region.
fn is_one_stretch(ir: &Ir, first: Op, last: Op) -> bool {
    let ops = std::iter::successors(Some(first), |&op| ir.next(op));
    ops.take_while(|&op| ir.regions(op).is_empty()).any(|op| op == last)
}

/// The second access is in a later iteration of loop `level`, and in the same of those around it.
fn ahead(inductions: &[Value], level: usize) -> Vec<Gap> {
    let outer = inductions[..level].iter().copied().map(Gap::same);
    outer.chain([Gap::later(inductions[level])]).collect()
}
