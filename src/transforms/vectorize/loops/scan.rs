//! Scans: running totals that a loop also uses on the way, as a prefix sum does.
//!
//! Each vector of terms is scanned by itself and then combined with the carried total. Only one
//! combination, of that total with the vector's own, lies on the path from trip to trip.

use std::cell::Cell;

use super::level::last_lane;
use crate::analysis::recurrence::running_total;
use crate::dialects::arith::{self, FastMath, Overflow};
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::Loop;
use crate::dialects::vector;
use crate::ir::{AttrKind, Builder, Ir, Op, Point, Value};
use crate::transforms::motion::{may_run_early, moves_for};
use crate::transforms::vectorize::widen::{Dims, Wide, Widener};

pub struct Scan {
    /// The op that combines `running` with `term`, and whose result is carried on.
    pub step: Op,
    running: Value,
    term: Value,
    combiner: Combiner,
    flags: FastMath,
    /// The scan of the terms of one trip, once it is built.
    partial: Cell<Option<Value>>,
}

impl Scan {
    /// The scan that `target` carries at `position`, if its terms may be grouped in any way.
    pub fn of(ir: &Ir, target: Loop, position: usize) -> Option<Self> {
        let (running, next) = (target.iter_args(ir)[position], target.yielded(ir)[position]);
        let (step, combiner, term) = running_total(ir, target.body(ir), running, next)?;
        let flags = arith::fastmath(ir, step);
        let scan = Self { step, running, term, combiner, flags, partial: Cell::new(None) };
        scan.early_ops(ir).is_some().then_some(scan)
    }

    /// The first op of the body that uses the running value, and the ops to move before it so that
    /// the step comes first. `None` if the term depends on the running value.
    fn early_ops(&self, ir: &Ir) -> Option<(Op, Vec<Op>)> {
        let body = ir.block_of(self.step)?;
        let users = ir.users(self.running).filter_map(|user| ir.ancestor_in(body, user));
        let first = users.reduce(|x, y| if ir.is_before(x, y) { x } else { y })?;
        let may_move = |op| may_run_early(ir, op) && !ir.needs(op).contains(&self.running);
        Some((first, moves_for(ir, &[self.term], first, may_move)?))
    }

    /// Makes the step the first user of the running value.
    pub fn prepare(&self, ir: &mut Ir) {
        arith::set_overflow(ir, self.step, Overflow::empty());
        if let Some((first, early)) = self.early_ops(ir).filter(|it| it.0 != self.step) {
            early.into_iter().chain([self.step]).for_each(|op| ir.insert(op, Point::Before(first)));
        }
    }

    /// Whether the step is the first user of the running value.
    pub fn is_prepared(&self, ir: &Ir) -> bool {
        self.early_ops(ir).is_some_and(|(first, _)| first == self.step)
    }

    /// Converts the step. Afterwards the running value is that before each lane's own term.
    pub fn build(&self, body: &mut Widener, b: &mut Builder) {
        let Wide { value: carried, dims } = body.wide(self.running);
        let identity = self.combiner.identity_under(b.ty(self.term), self.flags);
        let terms = body.or_when_off(b, &body.wide(self.term), &dims, identity).value;
        let (along, outer) = (dims.len() - 1, body.tile.shape(&dims[..dims.len() - 1]));
        let start = arith::splat(b, identity, vector::type_of(&outer, b.ty(self.term)));
        for (scalar, inclusive) in [(b.result(self.step), true), (self.running, false)] {
            let scan = vector::Scan::build(b, terms, start, self.combiner, along as i64, inclusive);
            if !self.flags.is_empty() {
                // As on `vector.multi_reduction`, this is a discardable attribute.
                b.set_attr(scan, "fastmath", FastMath::write(self.flags));
            }
            let partial = scan.dest(b);
            self.partial.set(self.partial.get().or(Some(partial)));
            let value = self.combine(b, partial, carried);
            body.bind(scalar, Wide { value, dims: dims.clone() });
        }
    }

    /// The total after a trip that started with `carried`.
    pub fn carry(&self, body: &Widener, b: &mut Builder, carried: Value, dims: &Dims) -> Value {
        let partial = self.partial.take().expect("the step is in the body");
        let value = last_lane(b, partial, vector::WHOLE);
        let total =
            body.tile.arrange(b, &Wide { value, dims: dims[..dims.len() - 1].into() }, dims);
        self.combine(b, carried, total)
    }

    /// Without `reassoc`, which would let LLVM put the carried total at the start of the chain.
    fn combine(&self, b: &mut Builder, left: Value, right: Value) -> Value {
        self.combiner.combine_under(b, left, right, self.flags - FastMath::REASSOC)
    }
}
