//! Stores. One that follows a static pattern is a shuffle into its hull and a write of just its
//! own elements. It waits for the next op that could tell, so that the stores to the channels of
//! interleaved pixels become one write with no gaps.

use rustc_hash::FxHashSet;

use super::pattern::{Pattern, Side, shuffle};
use super::{Wide, Widener};
use crate::analysis::dependence::ElementAccess;
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::vector::Window;
use crate::dialects::{arith, ub};
use crate::ir::{AffineExpr, Builder, Ir, Op, Type, Value};

/// Stores whose hulls start further apart than this are not joined.
const NEAR: i64 = 16;

/// Stores to one memref whose hulls nearly coincide, in program order.
pub struct Interleaved(Vec<(Op, Pattern, Wide)>);

impl Interleaved {
    fn target(&self) -> Value {
        self.0[0].1.source
    }

    /// Whether `load` reads a channel that none of these stores writes.
    fn leaves_channel_of(&self, ir: &Ir, load: Op) -> bool {
        self.0.iter().all(|store| {
            let both = ir.cast::<ElementAccess>(load).zip(ir.cast(store.0));
            both.is_some_and(|(load, store)| load.is_in_other_channel(ir, store))
        })
    }

    fn accepts(&self, other: &Pattern) -> bool {
        let first = &self.0[0].1;
        let last = first.sides.iter().rposition(|side| side.length() > 1);
        let is_near = |(at, (own, other)): (usize, (&Side, &Side))| {
            let reach = if Some(at) == last { NEAR } else { 0 };
            own.uniform == other.uniform && own.span.0.abs_diff(other.span.0) <= reach as u64
        };
        first.source == other.source
            && first.sides.iter().zip(&other.sides).enumerate().all(is_near)
    }
}

impl Widener<'_> {
    pub(super) fn store(
        &mut self,
        b: &mut Builder,
        op: Op,
        target: Value,
        subscripts: &[AffineExpr],
        stored: Wide,
    ) -> Result<()> {
        if subscripts.is_empty() {
            return Err(b.error(op, "cannot give the lanes their own accesses to a 0-D memref"));
        }
        let (rows, all) = (self.rows(subscripts), self.tile.wide(&self.layout));
        // Of several lanes with one element, only the mask tells which is the last that is on.
        let is_one_to_one = |pattern: &Pattern| {
            let places = self.places(&pattern.sides, &all).unwrap_or_default();
            places.iter().collect::<FxHashSet<_>>().len() == places.len()
        };
        let pattern = self.pattern(b, target, subscripts, &rows);
        let pattern = pattern.filter(|it| it.dims == all && is_one_to_one(it));
        let group = pattern.as_ref().and_then(|it| self.pending.iter().position(|g| g.accepts(it)));
        let mut group = group.map_or(Interleaved(vec![]), |at| self.pending.remove(at));
        self.flush_where(b, |b, other| effects::may_alias(b, other.target(), target));
        let new = if let Some(pattern) = pattern {
            group.0.push((op, pattern, stored));
            self.pending.push(group);
            return Ok(());
        } else if self.is_block_over(&rows, &all) {
            let (mask, stored) =
                (self.live(b, &rows.dims()), self.tile.arrange(b, &stored, &rows.dims()));
            Window { mask, ..self.window(b, target, &rows) }.write(b, stored).0
        } else if let Some(last) = self.store_rows(b, target, &rows, &stored) {
            last
        } else {
            self.scatter(b, target, subscripts, &stored)
        };
        b.forward(op, &[new]);
        Ok(())
    }

    /// Writes what waits and must not pass `next`; with no `next`, all of it.
    pub(super) fn flush_stores(&mut self, b: &mut Builder, next: Option<Op>) {
        let Some(next) = next.filter(|&next| b.regions(next).is_empty()) else {
            return self.flush_where(b, |_, _| true);
        };
        if self.pending.is_empty()
            || b.cast::<ElementAccess>(next).is_some_and(|it| it.stored(b).is_some())
        {
            return;
        }
        let buffers: Vec<Option<Value>> = effects::effects(b, next)
            .map(|effect| effect.buffer.map(|buffer| self.wide(buffer).value))
            .collect();
        self.flush_where(b, |b, group| {
            let meets = |buffer| effects::may_alias(b, buffer, group.target());
            buffers.iter().any(|it| it.is_none_or(meets)) && !group.leaves_channel_of(b, next)
        });
    }

    fn flush_where(&mut self, b: &mut Builder, is_due: impl Fn(&Builder, &Interleaved) -> bool) {
        for group in std::mem::take(&mut self.pending) {
            if is_due(b, &group) { self.write_group(b, group) } else { self.pending.push(group) }
        }
    }

    fn write_group(&self, b: &mut Builder, Interleaved(mut stores): Interleaved) {
        for at in 0..stores[0].1.sides.len() {
            let spans = stores.iter().map(|store| store.1.sides[at].span);
            let span = spans.reduce(|x, y| (x.0.min(y.0), x.1.max(y.1))).unwrap_or_default();
            stores.iter_mut().for_each(|store| store.1.sides[at].span = span);
        }
        let (first, dims) = (&stores[0].1, &stores[0].1.dims);
        let (hull, size) = (self.hull(b, first), first.size() as i64);
        let mut elements = ub::poison(b, hull.ty);
        // For each element, the lane that writes it.
        let mut writers: Vec<Option<i64>> = vec![None; size as usize];
        let live = self.live(b, dims);
        let live = live.unwrap_or_else(|| arith::int(b, 1, self.tile.ty(dims, Type::I1)));
        let write = |b: &mut Builder, elements, writers: &[Option<i64>]| {
            let (off, none) = (arith::zero(b, b.ty(live)), b.ty(live).shape().iter().product());
            let picks: Vec<i64> = writers.iter().map(|lane| lane.unwrap_or(none)).collect();
            let mask = Some(shuffle(b, [live, off], &picks, hull.mask_type()));
            Window { mask, ..hull.clone() }.write(b, elements).0
        };
        for (_, pattern, stored) in &stores {
            let places = self.places(&pattern.sides, dims).expect("a pattern has few lanes");
            // An element that two stores share needs the first if the lane of the second is off.
            if places.iter().any(|&place| writers[place as usize].is_some()) {
                write(b, elements, &writers);
                writers.fill(None);
            }
            let mut picks: Vec<i64> = (0..size).collect();
            for (&place, lane) in places.iter().zip(0..) {
                (picks[place as usize], writers[place as usize]) = (size + lane, Some(lane));
            }
            let stored = self.tile.arrange(b, stored, dims);
            elements = shuffle(b, [elements, stored], &picks, hull.ty);
        }
        let last = write(b, elements, &writers);
        stores.iter().for_each(|store| b.forward(store.0, &[last]));
    }
}
