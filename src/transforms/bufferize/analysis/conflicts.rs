//! The reads that are still to come, and whether a write would spoil one.
//!
//! Ops are visited in program order. Each buffer lists its readers, each with the place that it
//! needs and the time until which it needs it; a read in a loop lasts until the end of the
//! outermost loop that repeats it. A write may go in place only if no live reader's place overlaps
//! it. Whatever is in doubt gets a new buffer, which is always right.

use super::{Analysis, Owner, Tensor};
use crate::analysis::bounds::Bounds;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::{tensor, vector};
use crate::ir::{Ir, Op, Use, Value};
use crate::transforms::bufferize::places::{Place, Tile};
use crate::transforms::bufferize::timeline::{are_exclusive, repeater};

/// A write with more reads than this to check gets a new buffer, which keeps the analysis linear.
const MOST_READERS: usize = 1024;
/// How many `insert_slice`s in a row are searched for one that replaces what a write spoils.
const MOST_INSERTS: usize = 256;

/// A use that needs the elements at a place.
#[derive(Clone, Copy)]
pub struct Reader {
    used: Use,
    place: Place,
    /// The user, or the op around it that repeats it. The read is to come until that has ended.
    during: Op,
    until: usize,
    /// The use is the destination of an `insert_slice`, which does not need what it replaces.
    skips_slice: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The program names the tensor as the op's destination.
    Destination,
    /// Its buffer merely happens to be free, so it must be one of the function's own.
    Scratch,
}

impl Analysis<'_> {
    /// Gives `value` its place, and lists its reads.
    pub(super) fn define(&mut self, value: Value, tensor: Tensor) {
        let ir = self.ir;
        self.tensors.insert(value, tensor);
        let is_watched = tensor.has_contents && self.is_writable(tensor, Purpose::Destination);
        for &used in ir.uses(value) {
            let during = repeater(ir, used.op, value);
            // A loop reads its initial values as it starts.
            let until = if during == used.op {
                self.timeline.enter(during)
            } else {
                self.timeline.exit(during)
            };
            let buffer = self.buffer_of(tensor);
            buffer.last_use = buffer.last_use.max(until);
            if !is_watched || !self.contents.are_read_by(ir, used) {
                continue;
            }
            // Indices that change from one repetition to the next say nothing about other ones.
            let is_steady = during == used.op || has_fixed_position(ir, used.op, during);
            let is_updated = Destination::result_for(ir, used).is_some();
            let tile = (is_steady && !is_updated).then(|| Tile::touched_by(ir, used.op)).flatten();
            let place = tile.map_or(tensor.place, |tile| self.tile(value, tile));
            let skips_slice = is_steady && is_updated && ir.is::<tensor::InsertSlice>(used.op);
            self.buffer_of(tensor).readers.push(Reader { used, place, during, until, skips_slice });
        }
    }

    /// Keeps the operand's elements as they are for the rest of the function.
    pub(super) fn pin(&mut self, used: Use, tensor: Tensor) {
        let reader = Reader {
            used,
            place: tensor.place,
            during: used.op,
            until: usize::MAX,
            skips_slice: false,
        };
        self.buffer_of(tensor).readers.push(reader);
    }

    /// The place of a tile of `whole`.
    pub(super) fn tile(&mut self, whole: Value, tile: Tile) -> Place {
        let place = self.tensors[&whole].place;
        if tile.is_all_of(self.ir, self.versions.sized_like(self.ir, whole)) {
            place
        } else {
            self.places.tile(place, tile)
        }
    }

    fn is_writable(&mut self, tensor: Tensor, purpose: Purpose) -> bool {
        match self.buffer_of(tensor).owner {
            Owner::Block(_) => true,
            _ if purpose == Purpose::Scratch => false,
            Owner::Caller { writable, .. } | Owner::Memref { writable, .. } => writable,
        }
    }

    /// Lets the op write `written`, a part of its operand `used`, if that spoils no read.
    pub(super) fn try_to_write(&mut self, used: Use, written: Place, purpose: Purpose) -> bool {
        let (ir, now, tensor) = (self.ir, self.now, self.tensor_at(used));
        if !self.is_writable(tensor, purpose)
            || tensor.scope != self.scopes.last().copied()
            || self.claimed.iter().any(|&other| self.places.may_overlap(ir, other, written))
        {
            return false;
        }
        self.buffer_of(tensor).readers.retain(|reader| reader.until >= now);
        let readers = &self.buffers[self.places.buffer(written).0].readers;
        if readers.len() > MOST_READERS {
            return false;
        }
        // A small slice in the way is cheaper to copy than the tensor that it was taken from.
        let slices =
            readers.iter().filter(|reader| self.spoils(used, written, reader)).map(|reader| {
                let slice = ir.operand(reader.used);
                let taken = self.tensors[&slice];
                let is_free = purpose == Purpose::Destination && !taken.is_built_on;
                let is_smaller = self.places.is_below(taken.place, tensor.place);
                (is_free && is_smaller && ir.defined_by::<tensor::ExtractSlice>(slice).is_some())
                    .then_some(slice)
            });
        let Some(mut slices) = slices.collect::<Option<Vec<Value>>>() else { return false };
        slices.sort_unstable();
        slices.dedup();
        for slice in slices {
            self.buffer_of(tensor).readers.retain(|reader| ir.operand(reader.used) != slice);
            let (scope, own) = (self.tensors[&slice].scope, self.new_home(slice));
            self.define(slice, Tensor { scope, ..own });
        }
        self.claimed.push(written);
        match self.buffer_of(tensor).owner {
            Owner::Block(_) => {}
            Owner::Caller { position, .. } => _ = self.plan.convention.written.insert(position),
            Owner::Memref { borrow, .. } => self.note_write(borrow.buffer(ir), Some(borrow)),
        }
        true
    }

    fn spoils(&self, used: Use, written: Place, reader: &Reader) -> bool {
        let ir = self.ir;
        if reader.during == used.op && reader.used.op == used.op {
            let is_copied = self.plan.substitutes.contains_key(&reader.used);
            if reader.used == used
                || is_copied
                || (reader.place == written && self.in_step(reader.used, used))
            {
                return false;
            }
        }
        self.places.may_overlap(ir, reader.place, written)
            && !are_exclusive(ir, reader.during, used.op)
            && !(reader.skips_slice && self.is_replaced(reader, written))
    }

    /// Whether a structured op visits each element of input `read` once, just as it visits that
    /// element of operand `written`.
    pub(super) fn in_step(&self, read: Use, written: Use) -> bool {
        let Some(op) = self.ir.cast::<Structured>(read.op) else { return false };
        let (maps, read) = (op.indexing_maps(self.ir), read.index as usize);
        read < op.input_count(self.ir)
            && maps[read].is_permutation()
            && maps[read] == maps[written.index as usize]
    }

    /// Whether `written` is replaced by the reader's `insert_slice`, or by one of those that
    /// directly follow it, before anything looks at it.
    fn is_replaced(&self, reader: &Reader, written: Place) -> bool {
        let ir = self.ir;
        let Some(tile) = self.places.tile_under(reader.place, written) else { return false };
        let next = |&insert: &Op| {
            let result = ir.result(insert);
            let mut reads =
                ir.uses(result).iter().filter(|&&used| self.contents.are_read_by(ir, used));
            let next = ir.cast::<tensor::InsertSlice>(reads.next()?.op)?;
            let follows = next.dest(ir) == result && ir.block_of(next) == ir.block_of(insert);
            (follows && reads.next().is_none() && reader.during == reader.used.op).then_some(next.0)
        };
        let mut inserts = std::iter::successors(Some(reader.used.op), next).take(MOST_INSERTS);
        inserts.any(|insert| tile.is_within(&Bounds::new(ir), &Tile::of_slice(ir, insert)))
    }
}

/// Whether the indices and masks of `op` stay the same while `during` runs.
fn has_fixed_position(ir: &Ir, op: Op, during: Op) -> bool {
    let mask = vector::masking(ir, op).map(|masking| masking.mask(ir));
    ir.operands(op).iter().copied().chain(mask).all(|operand| {
        ir.ty(operand).is_tensor()
            || ir.constant(operand).is_some()
            || !ir.is_defined_in(operand, during)
    })
}
