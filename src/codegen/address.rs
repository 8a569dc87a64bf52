//! The address of an element, with a pointer that steps along with each outer loop.
//!
//! LLVM does this for innermost loops only. Elsewhere, as in a row's masked edge, it would multiply
//! again from operands that have long been spilled, and later loads wait for a store's address.

use smallvec::SmallVec;

use super::function::Emitter;
use super::llvm::{Label, Ty, Val};
use super::memref::{Memref, times};
use super::ops::realign::Row;
use crate::dialects::arith;
use crate::ir::Value;

/// How many ops deep an index is searched for induction variables and constants.
const DEPTH: u32 = 4;
/// With more pointers than registers, stepping them costs more than it saves.
const MAX_CURSORS: usize = 8;

/// A loop that is being emitted.
pub struct Loop<'l> {
    pub induction: Value,
    pub start: Val<'l>,
    pub step: Val<'l>,
    /// Ended blocks: the one before the loop, and the first of each trip.
    pub before: Label<'l>,
    pub head: Label<'l>,
    pub is_innermost: bool,
    pub only_reads: bool,
    pub cursors: Vec<Cursor<'l>>,
    pub rows: Vec<Row<'l>>,
}

/// `base + induction * factor * stride` elements of `size` bytes, kept up to date in a stack slot
/// that LLVM turns into a register.
pub struct Cursor<'l> {
    key: Key<'l>,
    slot: Val<'l>,
    now: Val<'l>,
    distance: Val<'l>,
}

#[derive(Clone, Copy)]
struct Key<'l> {
    base: Val<'l>,
    stride: Val<'l>,
    factor: i64,
    size: i64,
}

impl<'l> Loop<'l> {
    fn cursor(&mut self, key: Key<'l>) -> Option<Val<'l>> {
        let is_same = |other: &Key<'l>| {
            other.base.is_always(key.base)
                && other.stride.is_always(key.stride)
                && (other.factor, other.size) == (key.factor, key.size)
        };
        if let Some(known) = self.cursors.iter().find(|cursor| is_same(&cursor.key)) {
            return Some(known.now);
        }
        if self.cursors.len() == MAX_CURSORS {
            return None;
        }
        let (ll, slot) = (key.base.ll, key.base.ll.slot_for(Ty::POINTER));
        let distance = ll.at_end_of(self.before, || {
            let unit = key.stride * key.factor;
            slot.store(key.base.advance(times(self.start, unit), key.size));
            self.step * unit * key.size
        });
        let now = ll.at_end_of(self.head, || slot.load(Ty::POINTER).opaque());
        self.cursors.push(Cursor { key, slot, now, distance });
        Some(now)
    }

    /// Ends a trip.
    pub fn advance(&self) {
        for cursor in &self.cursors {
            cursor.slot.store(cursor.now.advance(cursor.distance, 1));
        }
    }
}

/// An index as multiples of values, and a constant. Arithmetic wraps, as that of addresses does.
#[derive(Default)]
struct Terms {
    values: SmallVec<[(Value, i64); 4]>,
    constant: i64,
}

impl Terms {
    fn add(&mut self, e: &Emitter, index: Value, factor: i64, depth: u32) {
        let (ir, constant) = (e.ir, |value| e.get(value).as_constant());
        if let Some(known) = constant(index) {
            self.constant = self.constant.wrapping_add(known.wrapping_mul(factor));
            return;
        }
        let made =
            ir.defining_op(index).filter(|_| depth > 0).map(|op| (ir.def(op), ir.operands(op)));
        // What is computed around a thread's function is not there to be looked into.
        match made.filter(|(_, operands)| operands.iter().all(|&operand| e.is_bound(operand))) {
            // A sum that no loop changes is best kept in one register.
            Some((def, &[left, right]))
                if *def == arith::ADDI && (e.depth(index) > 0 || constant(right).is_some()) =>
            {
                self.add(e, left, factor, depth - 1);
                self.add(e, right, factor, depth - 1);
            }
            Some((def, &[left, right]))
                if *def == arith::MULI
                    && e.depth(index) > 0
                    && let Some(by) = constant(right) =>
            {
                self.add(e, left, factor.wrapping_mul(by), depth - 1);
            }
            _ => self.values.push((index, factor)),
        }
    }
}

impl<'l> Emitter<'_, 'l> {
    /// The address of the element of `buffer` at `indices`.
    pub fn address(&mut self, buffer: Value, indices: &[Value]) -> Val<'l> {
        if self.is_scalar_nest {
            return self.memref(buffer).element_address(&self.parts(indices));
        }
        let Memref { data, offset, strides, .. } = self.memref(buffer);
        let size = super::types::element_bytes(self.ir.ty(buffer));
        let mut dims: SmallVec<[Terms; 4]> = indices.iter().map(|_| Terms::default()).collect();
        dims.iter_mut().zip(indices).for_each(|(terms, &index)| terms.add(self, index, 1, DEPTH));

        let (mut address, outside) = (data, self.depth(buffer));
        for around in self.loops[outside..].iter_mut().filter(|around| !around.is_innermost) {
            // A loop's pointer has to start from one that the loop does not change, so it serves
            // one dim. Along consecutive elements, the instruction's own addressing does as well.
            let mut found = dims.iter_mut().zip(&strides).filter_map(|(terms, &stride)| {
                let at = terms.values.iter().position(|term| term.0 == around.induction)?;
                let factor = terms.values[at].1;
                (factor != 1 || !stride.is_always(1)).then_some((terms, at, stride, factor))
            });
            if let Some((terms, at, stride, factor)) = found.next()
                && let Some(cursor) = around.cursor(Key { base: address, stride, factor, size })
            {
                terms.values.remove(at);
                address = cursor;
            }
        }

        // Outer dims come first, so that LLVM can move the steps that a loop does not change out of
        // it.
        address = address.advance(offset, size);
        let mut last = self.ll.index(0);
        // LLVM would derive each row of a tile from the one before, on every trip. A loop with no
        // stores has the registers for a pointer a row, and then keeps more loads in flight.
        let runs_along = |inner: &Loop| {
            dims.last()
                .is_some_and(|terms| terms.values.iter().any(|term| term.0 == inner.induction))
        };
        let keeps_rows =
            self.loops.last().is_some_and(|inner| inner.only_reads && runs_along(inner));
        for (terms, stride) in dims.into_iter().zip(strides) {
            let multiples = terms
                .values
                .iter()
                .map(|&(value, factor)| times(self.get(value), self.ll.index(factor)));
            if let Some(sum) = multiples.reduce(|sum, term| sum + term) {
                address = address.advance(times(sum, stride), size);
            }
            match times(self.ll.index(terms.constant), stride) {
                step if step.is_constant() => last = last + step,
                step if keeps_rows => address = address.advance(step, size).opaque(),
                step => address = address.advance(step, size),
            }
        }
        address.advance(last, size)
    }
}
