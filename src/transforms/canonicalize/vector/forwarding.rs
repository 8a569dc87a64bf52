//! Reads of what was just written to a tensor, and writes that nothing sees.

use super::site::{Site, transfer_at};
use crate::analysis::bounds::are_disjoint;
use crate::dialects::arith::{self, Select};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::vector::{self, Broadcast, Window};
use crate::ir::{Attr, Builder, Definition, Ir, Op, Value};
use crate::transforms::masks::same_mask;

/// How many writes to other elements a read looks through.
const LOOKBACK: usize = 32;

pub(super) fn forward_write(b: &mut Builder, op: Op) -> Option<()> {
    let last = Site::writer_of(b, transfer_at(b, op)?.base(b))?;
    let read = Site::read(b, op)?;
    let writes = std::iter::successors(Some(last), |write| Site::writer_of(b, write.window.base));
    let write =
        writes.take(LOOKBACK).find(|write| !are_disjoint(b, &write.window, &read.window))?;
    write.includes(b, &read).then_some(())?;
    let written = write.data(b);
    replace_read(b, &read, written)
}

pub(super) fn read_splat(b: &mut Builder, op: Op) -> Option<()> {
    let element = every_element(b, transfer_at(b, op)?.base(b))?;
    let read = Site::read(b, op)?;
    let splat = vector::broadcast(b, element, read.window.ty);
    replace_read(b, &read, splat)
}

/// Replaces a read that finds `found` in the lanes that are on and in bounds.
fn replace_read(b: &mut Builder, read: &Site, mut found: Value) -> Option<()> {
    if !read.pads_with_poison(b) {
        (!read.window.in_bounds.contains(&false)).then_some(())?;
        if let Some(mask) = read.window.mask {
            let mask = read.window.lane_mask(b, mask);
            let padding = read.data(b);
            let padding = vector::broadcast(b, padding, read.window.ty);
            found = b.value(Select::DEF, &[mask, found, padding]);
        }
    }
    b.replace(read.anchor, &[found]);
    Some(())
}

/// The scalar that all of `tensor` was just set to.
fn every_element(b: &mut Builder, tensor: Value) -> Option<Value> {
    if let Some(write) = Site::writer_of(b, tensor) {
        let vector = write.covers_base(b).then(|| write.data(b))?;
        if let Some(bits) = b.constant(vector).and_then(|known| known.splat_bits()) {
            let element = Attr::from_bits(bits, b.ty(vector).element());
            return Some(arith::constant(b, element));
        }
        let source = b.defined_by::<Broadcast>(vector)?.source(b);
        return b.ty(source).is_scalar().then_some(source);
    }
    let (fill, init) = overwriting_op(b, tensor)?;
    let value = fill.yielded(b)[init - fill.input_count(b)];
    let value = match b.definition(value) {
        Definition::Argument(block, at) if block == fill.body(b) => b.operands(fill)[at as usize],
        _ => value,
    };
    (b.ty(value).is_scalar() && !b.is_defined_in(value, fill)).then_some(value)
}

/// The structured op that made `tensor` with no regard to its init, and that init's position.
fn overwriting_op(ir: &Ir, tensor: Value) -> Option<(Structured, usize)> {
    let init = Destination::of_result(ir, tensor)?;
    let (op, position) = (ir.cast::<Structured>(init.op)?, init.index as usize);
    op.overwrites(ir, position).then_some((op, position))
}

/// A write that hides all that the op before it wrote goes to that op's own destination.
pub(super) fn skip_dead_write(b: &mut Builder, op: Op) -> Option<()> {
    let base = transfer_at(b, op)?.base(b);
    b.single_user(base).and(b.defining_op(base))?;
    let write = Site::write(b, op)?;
    let older = match Site::writer_of(b, base) {
        Some(dead) => {
            (write.includes(b, &dead) || write.covers_base(b)).then_some(dead.window.base)?
        }
        None => {
            let (dead, init) = overwriting_op(b, base).filter(|_| write.covers_base(b))?;
            b.operands(dead)[init]
        }
    };
    let data = write.data(b);
    (b.ty(older) == b.ty(base))
        .then(|| write.replace(b, Window { base: older, ..write.window.clone() }, data))
}

/// Writing back what was read from the same elements of the same tensor changes nothing.
pub(super) fn drop_write_back(b: &mut Builder, op: Op) -> Option<()> {
    let read = Site::read(b, b.defining_op(transfer_at(b, op)?.vector(b))?)?;
    let write = Site::write(b, op)?;
    let base = write.window.base;
    (b.ty(base).is_tensor() && read.window.base == base && read.includes(b, &write))
        .then(|| b.replace(op, &[base]))
}

/// The lanes that a select takes from its other side are not written.
pub(super) fn write_of_select(b: &mut Builder, op: Op) -> Option<()> {
    let select = b.defined_by::<Select>(transfer_at(b, op)?.vector(b))?;
    let write = Site::write(b, op).filter(|write| write.window.lines_up_with_mask())?;
    let chosen = select.true_value(b);
    same_mask(b, select.condition(b), write.window.mask?)
        .then(|| write.replace(b, write.window.clone(), chosen))
}
