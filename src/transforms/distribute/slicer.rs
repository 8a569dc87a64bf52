//! Building one worker's part of a value out of small copies of the ops that compute it.
//!
//! It works backwards from the value. An op's [rule](rules) says which share of each operand one
//! share of its result needs, and each pair of a value and a share is built once. Where there is no
//! rule, the part is extracted from the whole. A read moves only past ops that cannot change what
//! it reads, and the lanes that pad an uneven share touch no memory and never trap.

use rustc_hash::FxHashMap;

use super::rules;
use super::share::{self, Share, is_whole, part_type, real_lanes};
use crate::analysis::effects;
use crate::dialects::scalar::Elementwise;
use crate::dialects::vector::{self, InsertMap, Mask, Maskable, Step, Transfer, Window, extents};
use crate::dialects::{affine, arith, ub};
use crate::ir::{Builder, Ir, Mixeds, Op, Point, Value, Values};
use crate::transforms::masks;

/// How many ops a read is moved past at most, which keeps the check linear.
const LONGEST_MOVE: usize = 1024;
/// The stack that one step may need, and by how much it grows when less is left.
const STACK: (usize, usize) = (256 << 10, 4 << 20);

/// Sends the transfers of one share of a window to another base.
pub(super) struct Redirect {
    pub from: (Window, Share),
    pub base: Value,
    pub indices: Values,
}

/// Says whether an op that reads a memref may be split, with this share of its vector.
type ReadTest<'a> = dyn Fn(&Ir, Op, &Share) -> bool + 'a;

pub(super) struct Slicer<'a> {
    /// The op in whose place the parts are computed.
    pub origin: Op,
    pub may_split_read: &'a ReadTest<'a>,
    pub redirect: Option<Redirect>,
    /// The ops that were copied, each after those that it uses, with their shares and copies.
    pub copies: Vec<(Op, Share, Op)>,
    parts: FxHashMap<(Value, Share), Value>,
}

impl Slicer<'_> {
    pub fn new(origin: Op) -> Self {
        let (copies, parts) = Default::default();
        Self { origin, may_split_read: &|_, _, _| true, redirect: None, copies, parts }
    }

    /// `share` of `whole`. Where no rule applies, that is an `extract_map`.
    pub fn part(&mut self, b: &mut Builder, whole: Value, share: &Share) -> Value {
        if is_whole(share) {
            return whole;
        }
        let key = (whole, share.clone());
        if let Some(&known) = self.parts.get(&key).filter(|&&known| is_visible(b, known)) {
            return known;
        }
        let small = stacker::maybe_grow(STACK.0, STACK.1, || self.look_through(b, whole, share));
        let part = small.unwrap_or_else(|| share::extract(b, whole, share));
        self.parts.insert(key, part);
        part
    }

    /// `share` of `whole`, unless it would take an `extract_map` of `whole` itself.
    pub fn look_through(&mut self, b: &mut Builder, whole: Value, share: &Share) -> Option<Value> {
        let (op, ty) = (b.defining_op(whole)?, b.ty(whole));
        let small = part_type(ty, share);
        if let Some(bits) = b.constant(whole).and_then(|known| known.splat_bits()) {
            return Some(arith::splat(b, bits, small));
        }
        if b.is::<ub::Poison>(op) {
            return Some(ub::poison(b, small));
        }
        if let Some(bounds) = vector::mask_bounds(b, whole) {
            return Some(share::part_of_box(b, &bounds, ty, share));
        }
        if b.is::<Step>(op) {
            let offset = share[0]?.offset(b, extents(ty)[0]);
            let offset = arith::value_of(b, offset);
            let terms = [Step::build(b, small).result(b), vector::broadcast(b, offset, small)];
            return Some(b.value(&arith::ADDI, &terms));
        }
        if let Some(insert) = b.cast::<InsertMap>(op) {
            let same_ids = share.iter().flatten().map(|cut| cut.id).eq(insert.ids(b));
            let is_even = real_lanes(b, ty, share).is_none();
            return Some(insert.vector(b))
                .filter(|&part| same_ids && is_even && b.ty(part) == small);
        }
        let position = b.results(op).iter().position(|&result| result == whole)?;
        let copy = self.copy(b, op, share)?;
        Some(b.results(copy)[position])
    }

    /// A copy of `op`, with any `vector.mask` that it is, for `share` of the vector that it gives
    /// or writes.
    pub fn copy(&mut self, b: &mut Builder, op: Op, share: &Share) -> Option<Op> {
        let wrapper = b.cast::<Mask>(op);
        let inner = wrapper.map_or(Some(op), |wrapper| wrapper.only_op(b))?;
        let needs = rules::needs(b, inner, share)?;
        (wrapper.is_none() || Maskable::of(b, inner).is_some()).then_some(())?;
        if op != self.origin && effects::own_effects(b, inner).next().is_some() {
            (self.may_split_read)(b, inner, share).then_some(())?;
            if !reads_the_same_at(b, op, self.origin) {
                return self.copy_in_place(b, op, share);
            }
        }

        let mut spec = b.spec(inner);
        for (operand, own) in spec.operands.iter_mut().zip(&needs.operands) {
            *operand = self.part(b, *operand, own);
        }
        for ty in spec.results.iter_mut().filter(|ty| ty.is_vector()) {
            *ty = part_type(*ty, share);
        }
        let masking = wrapper.map(|wrapper| {
            let (mask, passthru) = (wrapper.mask(b), wrapper.passthru(b));
            let mut small = self.part(b, mask, &needs.mask);
            // Padding lanes may be poison, which no mask may be.
            if let Some(real) = real_lanes(b, b.ty(mask), &needs.mask) {
                small = masks::both(b, real, small);
            }
            (small, passthru.map(|whole| self.part(b, whole, share)))
        });
        let mut copy = b.standing_for(inner).op(spec);
        self.move_to_share(b, inner, copy, share);
        exclude_padding(b, inner, copy, &needs.mask);
        if let Some((mask, passthru)) = masking {
            copy = Mask::around(b, copy, mask, passthru).0;
        }
        self.copies.push((op, share.clone(), copy));
        Some(copy)
    }

    /// Splits a read where it stands, if the ids are known there.
    fn copy_in_place(&mut self, b: &mut Builder, op: Op, share: &Share) -> Option<Op> {
        share.iter().flatten().all(|cut| b.is_available(cut.id, op)).then_some(())?;
        let origin = std::mem::replace(&mut self.origin, op);
        let copy = self.copy(&mut b.before(op), op, share);
        self.origin = origin;
        copy
    }

    /// Points the copy of a transfer at its share.
    fn move_to_share(&self, b: &mut Builder, original: Op, copy: Op, share: &Share) {
        let Some(window) = b.cast::<Transfer>(original).map(|transfer| transfer.window(b)) else {
            return;
        };
        let b = &mut b.before(copy);
        let redirect = self.redirect.as_ref().filter(|Redirect { from: (from, own), .. }| {
            (from.base, &from.indices, &from.map, extents(from.ty), own)
                == (window.base, &window.indices, &window.map, extents(window.ty), share)
        });
        let (base, indices) = match redirect {
            Some(redirect) => (redirect.base, redirect.indices.clone()),
            None => {
                let start = share_start(b, &window, share);
                (window.base, arith::values_of(b, &start))
            }
        };
        Transfer(copy).set_place(b, base, &indices);
    }
}

/// Where in its base a share of `window` starts.
pub(super) fn share_start(b: &mut Builder, window: &Window, share: &Share) -> Mixeds {
    let mut indices: Mixeds = window.indices.iter().map(|&index| b.mixed(index)).collect();
    for ((result, extent), cut) in window.map.results().iter().zip(extents(window.ty)).zip(share) {
        if let (Some(dim), Some(cut)) = (result.as_dim(), cut) {
            let offset = cut.offset(b, extent);
            indices[dim] = affine::add(b, indices[dim], offset);
        }
    }
    indices
}

/// Keeps the padding lanes of `copy` from touching memory or trapping.
fn exclude_padding(b: &mut Builder, original: Op, copy: Op, mask_share: &Share) {
    let b = &mut b.before(copy);
    if let Some(group) = vector::own_mask_group(b.def(copy)) {
        let whole = Maskable::of(b, original).map(|maskable| (maskable.mask_type)(b, original));
        if let Some(real) = whole.and_then(|whole| real_lanes(b, whole, mask_share)) {
            masks::restrict(b, copy, group, real);
        }
    } else if Elementwise::may_trap(b, copy) {
        let whole = b.ty(b.result(original));
        if let Some(real) = real_lanes(b, whole, mask_share) {
            masks::guard_operand(b, copy, real);
        }
    }
}

fn is_visible(b: &Builder, value: Value) -> bool {
    match b.point {
        Point::Before(op) => b.is_available(value, op),
        Point::End(_) => true,
    }
}

/// Whether nothing between `read` and `later` can change what it reads.
fn reads_the_same_at(ir: &Ir, read: Op, later: Op) -> bool {
    let Some(last) = ir.block_of(read).and_then(|block| ir.ancestor_in(block, later)) else {
        return false;
    };
    let buffers: Values = effects::effects(ir, read).filter_map(|effect| effect.buffer).collect();
    let after = std::iter::successors(ir.next(read), |&op| ir.next(op));
    // An op around `later` may be a loop, so all of it counts.
    let between = after.take_while(|&op| op != last).chain((last != later).then_some(last));
    between.enumerate().all(|(distance, op)| {
        let mut changes = effects::effects(ir, op).filter(|effect| effect.changes_memory());
        distance < LONGEST_MOVE
            && !changes.any(|change| buffers.iter().any(|&buffer| change.may_touch(ir, buffer)))
    })
}
