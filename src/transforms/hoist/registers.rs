//! Keeps a vector in registers across a loop that reads and writes it back on each trip.
//!
//! This is scalar promotion for vector transfers. A slot is all transfers on one loop-invariant
//! window. It is read once before the loop, carried, and written once after it. Every other access
//! of the loop must be provably disjoint from the window.
//!
//! A loop with no trips touches nothing, and its window may be out of bounds. So the loop goes
//! under a test that it has a trip, unless it surely has one or the window is known to lie in a
//! tensor.

use super::invariant::{is_invariant, surely_runs};
use crate::analysis::bounds::{self, Bounds, are_disjoint};
use crate::analysis::effects;
use crate::analysis::self_overlap::SelfOverlap;
use crate::dialects::arith::{self};
use crate::dialects::scf::{self, Loop};
use crate::dialects::vector::{self, Transfer, TransferRead, TransferWrite, Window};
use crate::dialects::{shaped, ub};
use crate::ir::{Builder, Ir, Traits, Use, Value, Values};
use crate::transforms::loops::Range;

/// The transfers of one loop body that touch the same elements, in the order that they happen.
struct Slot {
    transfers: Vec<Transfer>,
    /// For a tensor, its position among the values that the loop carries.
    carried: Option<usize>,
}

/// Promotes what it can. Says whether it did.
pub(super) fn promote(ir: &mut Ir, mut at: Loop) -> bool {
    let mut changed = false;
    while at.is_sequential(ir)
        && let Some(slot) = find_slot(ir, at)
    {
        let window = slot.transfers[0].window(ir);
        if !surely_runs(ir, at)
            && !is_safe_before(ir, at, &slot, &window)
            && guard(ir, at, &slot, &window).is_none()
        {
            break;
        }
        at = move_out(ir, at, &slot, window);
        changed = true;
    }
    changed
}

fn find_slot(ir: &Ir, at: Loop) -> Option<Slot> {
    let on_tensor = |(position, &argument)| {
        pick(ir, at, &tensor_history(ir, at, position, argument)?, Some(position))
    };
    at.iter_args(ir).iter().enumerate().find_map(on_tensor).or_else(|| {
        let body: Vec<Transfer> = ir.ops(at.body(ir)).filter_map(|op| ir.cast(op)).collect();
        let written =
            body.iter().filter(|transfer| !transfer.is_read(ir)).map(|write| write.base(ir));
        written.filter(|&base| ir.ty(base).is_memref() && is_invariant(ir, at, base)).find_map(
            |base| {
                let own: Vec<Transfer> =
                    body.iter().copied().filter(|transfer| transfer.base(ir) == base).collect();
                let is_harmless = |effect: effects::Effect| {
                    own.contains(&Transfer(effect.op)) || !effect.may_touch(ir, base)
                };
                pick(ir, at, &own, None).filter(|_| effects::effects(ir, at).all(is_harmless))
            },
        )
    })
}

/// All reads and writes of a carried tensor in order, if transfers in the body are all there are.
fn tensor_history(ir: &Ir, at: Loop, position: usize, mut version: Value) -> Option<Vec<Transfer>> {
    let (body, mut history) = (at.body(ir), vec![]);
    let yielded = Use { op: ir.terminator(body), index: position as u32 };
    ir.ty(version).is_tensor().then_some(())?;
    loop {
        let mut writes = vec![];
        for used in ir
            .uses(version)
            .iter()
            .filter(|&&used| used != yielded && !ir.is::<shaped::Dim>(used.op))
        {
            let transfer =
                ir.cast::<Transfer>(used.op).filter(|&op| ir.block_of(op) == Some(body))?;
            if transfer.is_read(ir) { &mut history } else { &mut writes }.push(transfer);
        }
        match (&writes[..], ir.uses(version).contains(&yielded)) {
            ([], true) => return Some(history),
            (&[write], false) => {
                history.push(write);
                version = ir.result(write);
            }
            _ => return None,
        }
    }
}

/// A set of `history`'s transfers on one fixed window, which is read and written, and which the
/// others stay clear of.
fn pick(ir: &Ir, at: Loop, history: &[Transfer], carried: Option<usize>) -> Option<Slot> {
    history.iter().filter(|transfer| !transfer.is_read(ir)).find_map(|write| {
        let window = write.window(ir);
        let fixed =
            window.indices.iter().chain(&window.mask).all(|&value| is_invariant(ir, at, value));
        let (transfers, others): (Vec<Transfer>, Vec<_>) =
            history.iter().partition(|other| same_elements(&other.window(ir), &window));
        let reads = || transfers.iter().filter_map(|transfer| ir.cast::<TransferRead>(transfer.0));
        let is_padded =
            |read: TransferRead| ir.defined_by::<ub::Poison>(read.padding(ir)).is_none();
        let can_pad = window.in_bounds.iter().all(|&known| known)
            && (window.mask.is_none() || window.map.is_minor_identity());
        let usable = fixed
            && window.is_lanewise(ir)
            && SelfOverlap::of(ir, window.base) == SelfOverlap::None
            && reads().next().is_some()
            && (can_pad || !reads().any(is_padded))
            && others.iter().all(|other| are_disjoint(ir, &other.window(ir), &window));
        usable.then(|| Slot { transfers: transfers.clone(), carried })
    })
}

fn same_elements(left: &Window, right: &Window) -> bool {
    *left == Window { base: left.base, ..right.clone() }
}

/// Whether the window may be read, and written back unchanged, even if the loop has no trips.
fn is_safe_before(ir: &Ir, at: Loop, slot: &Slot, window: &Window) -> bool {
    // A buffer may be read-only or shared with another thread.
    let Some(position) = slot.carried else { return false };
    let mut tensor = at.inits(ir)[position];
    while let Some(outer) = ir.op_around(tensor).and_then(|op| ir.cast::<Loop>(op))
        && let Some(position) =
            outer.carried_position(ir, tensor).filter(|_| outer.is_sequential(ir))
        && (0..ir.ty(tensor).rank()).all(|dim| {
            bounds::dim(ir, outer.yielded(ir)[position], dim) == bounds::dim(ir, tensor, dim)
        })
    {
        tensor = outer.inits(ir)[position];
    }
    let just_written = ir
        .defined_by::<TransferWrite>(tensor)
        .is_some_and(|write| same_elements(&Transfer(write.0).window(ir), window));
    let known = Bounds::at(ir, at);
    let fits = |(dim, &index): (usize, &Value)| {
        let (start, length) = (bounds::sum(ir, index), window.extent_along(dim).size);
        known.is_nonnegative(&start)
            && known.at_most(&(start + length), &bounds::dim(ir, tensor, dim))
    };
    just_written || !window.ty.is_scalable() && window.indices.iter().enumerate().all(fits)
}

/// Puts the loop under a test that it has a trip. Loops around it that do nothing else go under the
/// test too, so that the vector can leave them next.
fn guard(ir: &mut Ir, at: Loop, slot: &Slot, window: &Window) -> Option<()> {
    let mut nest = vec![at];
    let mut needed: Values = window.indices.iter().chain(&window.mask).copied().collect();
    needed.extend(Some(window.base).filter(|_| slot.carried.is_none()));
    let outermost = loop {
        let inner = *nest.last()?;
        let axis = inner.axis(ir, 0)?;
        needed.extend(axis.lower.operands.into_iter().chain(axis.upper.operands));
        let only_wraps = |outer: &Loop| {
            outer.is_sequential(ir)
                && outer.axis(ir, 0).is_some()
                && outer.iter_args(ir) == inner.inits(ir)
                && outer.yielded(ir)[..] == *ir.results(inner)
                && needed.iter().all(|&value| is_invariant(ir, *outer, value))
                && ir.ops(outer.body(ir)).all(|op| {
                    op == inner.0 || ir.has(op, Traits::TERMINATOR) || effects::is_removable(ir, op)
                })
        };
        match ir.parent(inner).and_then(|op| ir.cast(op)).filter(only_wraps) {
            Some(outer) => nest.push(outer),
            None => break inner,
        }
    };
    let b = &mut ir.before(outermost);
    let ranges: Vec<Range> =
        nest.iter().filter_map(|each| each.axis(b, 0)).map(Range::from).collect();
    let tests: Values = ranges.iter().map(|range| range.has_trips(b)).collect();
    let (condition, inits) = (arith::all(b, tests)?, outermost.inits(b));
    scf::If::around(ir, outermost.0, condition, |_| inits);
    Some(())
}

fn move_out(ir: &mut Ir, at: Loop, slot: &Slot, mut window: Window) -> Loop {
    let b = &mut ir.before(at);
    window.base = slot.carried.map_or(window.base, |position| at.inits(b)[position]);
    let nothing = ub::poison(b, window.ty.element());
    let first = window.read(b, nothing).vector(b);
    let last_write = slot.transfers.iter().rev().find(|transfer| !transfer.is_read(ir));
    let mark = last_write.map(|write| ir.attrs(write.0).clone()).unwrap_or_default();
    let at = at.with_more_iter_args(ir, &[first], |b, carried| {
        let mut current = carried[0];
        for &transfer in &slot.transfers {
            let replacement = match b.cast::<TransferRead>(transfer.0) {
                Some(read) => Some(padded(&mut b.before(read), read, current)),
                None => {
                    current = transfer.vector(b);
                    slot.carried.map(|_| transfer.base(b))
                }
            };
            b.replace(transfer, replacement.as_slice());
        }
        [current][..].into()
    });
    let b = &mut ir.after(at);
    let last = b.results(at)[b.results(at).len() - 1];
    window.base = slot.carried.map_or(window.base, |position| b.results(at)[position]);
    let write = window.write(b, last);
    mark.iter().for_each(|(name, attr)| ir.set_attr(write, name, attr.clone()));
    if let Some(updated) = write.result(ir) {
        ir.replace_uses_if(window.base, updated, |_, used| used.op != write.0);
    }
    at
}

/// What `read` gives when memory holds `current`.
fn padded(b: &mut Builder, read: TransferRead, current: Value) -> Value {
    let padding = read.padding(b);
    let Some(mask) = read.mask(b).filter(|_| b.defined_by::<ub::Poison>(padding).is_none()) else {
        return current;
    };
    let padding = vector::broadcast(b, padding, b.ty(current));
    arith::Select::build(b, mask, current, padding).result(b)
}
