//! Tensors that come from the program's own memrefs, or go to them.

use super::{Analysis, Owner, Tensor};
use crate::analysis::effects::{may_alias, own_effects, root_buffer};
use crate::diagnostic::Result;
use crate::dialects::bufferization::{MaterializeInDestination, ToBuffer, ToTensor};
use crate::dialects::{func, memref};
use crate::ir::{Access, Ir, Op, Traits, Value};
use crate::transforms::bufferize::plan::{Delivery, Demand, Home};
use crate::transforms::bufferize::types::{buffer_type, operand};

impl Analysis<'_> {
    pub(super) fn borrow(&mut self, op: ToTensor) {
        let (ir, result) = (self.ir, op.result(self.ir));
        let ty = ir.ty(op.buffer(ir));
        let is_usable = ty.space().is_none() && (ty.strided().is_some() || !ty.is_ranked());
        let tensor = if is_usable && !self.snapshots.contains(&op) {
            let owner = Owner::Memref { borrow: op, writable: may_be_written(ir, op) };
            let tensor = self.new_buffer(ir.ty(result), owner);
            self.borrowed.push((self.places.buffer(tensor.place), op));
            self.plan.homes.insert(result, Home::Operand(operand(op, 0)));
            // Other iterations of a parallel loop may see a memref from outside it.
            let is_private =
                self.scopes.last().is_none_or(|&scope| ir.is_defined_in(op.buffer(ir), scope));
            Tensor { ty, scope: tensor.scope.filter(|_| is_private), ..tensor }
        } else {
            self.new_home(result)
        };
        self.define(result, tensor);
    }

    pub(super) fn note_memref_writes(&mut self, op: Op) {
        let ir = self.ir;
        if self.borrowed.is_empty() {
            return;
        }
        for effect in own_effects(ir, op).filter(|effect| effect.changes_memory()) {
            let reached = effect.buffer.as_ref().map_or(ir.operands(op), std::slice::from_ref);
            for &memref in reached.iter().filter(|&&value| ir.ty(value).is_memref()) {
                self.note_write(memref, None);
            }
        }
        // A callee can also reach a buffer through a global.
        if ir.is::<func::Call>(op) || ir.is::<func::CallIndirect>(op) {
            self.snapshot_if(|borrow| {
                borrow.restrict(ir).is_none() && !is_local(ir, borrow.buffer(ir))
            });
        }
    }

    /// Takes note that the current op changes `memref`, which may be the buffer of `writer`.
    pub(super) fn note_write(&mut self, memref: Value, writer: Option<ToTensor>) {
        let ir = self.ir;
        self.snapshot_if(|borrow| {
            let buffer = borrow.buffer(ir);
            let is_plainly_same = || {
                root_buffer(ir, buffer) == root_buffer(ir, memref)
                    || is_global(ir, buffer) && is_global(ir, memref)
            };
            Some(borrow) != writer
                && may_alias(ir, buffer, memref)
                && (borrow.restrict(ir).is_none() || is_plainly_same())
        });
    }

    fn snapshot_if(&mut self, is_changed: impl Fn(ToTensor) -> bool) {
        self.borrowed.retain(|(buffer, _)| self.buffers[buffer.0].last_use >= self.now);
        self.snapshots.extend(
            self.borrowed.iter().map(|&(_, borrow)| borrow).filter(|&borrow| is_changed(borrow)),
        );
    }

    pub(super) fn materialize(&mut self, op: MaterializeInDestination) {
        let (ir, source) = (self.ir, operand(op, 0));
        let (tensor, dest) = (self.tensor_at(source), op.dest(ir));
        if ir.ty(dest).is_tensor() {
            return self.insert(op.0, self.tensors[&dest].place);
        }
        let owner = self.buffer_of(tensor).owner;
        let is_there = matches!(owner, Owner::Memref { borrow, .. } if borrow.buffer(ir) == dest);
        if is_there && self.places.is_root(tensor.place) {
            self.plan.deliveries.insert(source, Delivery::Settled);
            self.pin(source, tensor);
        } else {
            self.note_write(dest, None);
        }
    }

    /// `to_buffer` shows the tensor's own buffer only to ops that just read it, there and then.
    pub(super) fn lend(&mut self, op: ToBuffer) -> Result<()> {
        let (ir, used) = (self.ir, operand(op, 0));
        let (wanted, dense) = (ir.ty(op.buffer(ir)), buffer_type(ir.ty(ir.operand(used))));
        if !memref::is_widening(dense, wanted) {
            let message = format!("a dense buffer cannot be given the type {wanted}");
            return Err(ir
                .error(op, message)
                .help("ask for the identity layout, or for dynamic strides and offset"));
        }
        let fate = Fate::of(ir, op.buffer(ir));
        let tensor =
            self.with_layout(used, |ty| fate == Fate::Read && memref::is_widening(ty, wanted));
        self.pin(used, tensor);
        self.buffer_of(tensor).last_use = usize::MAX;
        if fate == Fate::Escapes {
            self.demand(tensor, Demand::Heap);
            self.plan.deliveries.insert(used, Delivery::Given);
        }
        self.plan.homes.insert(op.buffer(ir), Home::Operand(used));
        Ok(())
    }
}

/// Whether updates of a tensor may write the memref that it came from. The op must allow it, and
/// the program must not be able to tell: the memref is replaced or ends before it is next read.
fn may_be_written(ir: &Ir, borrow: ToTensor) -> bool {
    let (memref, Some(block)) = (borrow.buffer(ir), ir.block_of(borrow)) else { return false };
    let users = || ir.users(memref).filter(|&user| user != borrow.0);
    let replaces = |&user: &Op| {
        ir.is::<MaterializeInDestination>(user)
            && ir.block_of(user) == Some(block)
            && ir.is_before(borrow, user)
    };
    let end = users().filter(replaces).reduce(|a, b| if ir.is_before(a, b) { a } else { b });
    let is_own = |op: Op| ir.has(op, Traits::ALLOCATES) && ir.block_of(op) == Some(block);
    let is_blind = |user: Op| {
        let is_apart = |place: Op| {
            let is_earlier = ir.is_before(place, borrow) && !ir.has(user, Traits::VIEW);
            is_earlier || end.is_some_and(|end| !ir.is_before(place, end))
        };
        ir.is::<memref::Dim>(user)
            || ir.is::<memref::Dealloc>(user)
            || ir.ancestor_in(block, user).is_none_or(is_apart)
    };
    borrow.writable(ir).and(borrow.restrict(ir)).is_some()
        && (end.is_some() || ir.defining_op(memref).is_some_and(is_own))
        && users().all(is_blind)
}

fn is_local(ir: &Ir, memref: Value) -> bool {
    ir.defining_op(root_buffer(ir, memref)).is_some_and(|op| ir.has(op, Traits::ALLOCATES))
}

fn is_global(ir: &Ir, memref: Value) -> bool {
    ir.defined_by::<memref::GetGlobal>(root_buffer(ir, memref)).is_some()
}

/// The most that happens to a memref and its views.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Fate {
    Read,
    Written,
    /// The program frees it, or keeps it past the end of its block.
    Escapes,
}

impl Fate {
    fn of(ir: &Ir, memref: Value) -> Self {
        let (mut pending, mut fate) = (vec![memref], Self::Read);
        while let Some(view) = pending.pop() {
            for user in ir.users(view) {
                let is_view = ir.has(user, Traits::VIEW);
                pending.extend(is_view.then(|| ir.result(user)));
                let access: Access = ir
                    .accesses(user)
                    .filter(|&(value, _)| value == view)
                    .map(|(_, access)| access)
                    .collect();
                let passes_on = ir.has(user, Traits::TERMINATOR)
                    || ir.cast::<memref::Store>(user).is_some_and(|store| store.value(ir) == view)
                    || !is_view && ir.results(user).iter().any(|&result| ir.ty(result).is_memref());
                let is_far = ir.home(memref).and_then(|home| ir.ancestor_in(home, user)).is_none();
                let is_writable =
                    ir.cast::<ToTensor>(user).is_some_and(|borrow| borrow.writable(ir).is_some());
                if passes_on || is_far || access.contains(Access::FREE) {
                    return Self::Escapes;
                } else if access.contains(Access::WRITE)
                    || is_writable
                    || !ir.has(user, Traits::KNOWN_EFFECTS)
                {
                    fate = Self::Written;
                }
            }
        }
        fate
    }
}
