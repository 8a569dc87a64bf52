//! Carries out a [`Plan`], in source order. By the time an op is reached its operands are memrefs.

mod control;
mod function;
mod ops;
mod release;
mod storage;

use rustc_hash::FxHashMap;

use super::insertion::before;
use super::places::BufferId;
use super::plan::{Delivery, Home, Plan, Substitute};
use super::timeline::{Event, Timeline};
use super::types::{self, buffer_type, cast_type, operand};
use crate::diagnostic::Result;
use crate::dialects::{memref, shaped};
use crate::ir::{Builder, Ir, Op, Value};
pub use ops::{twin, view_of};
use storage::Storage;
pub use storage::fits_on_stack;

pub fn rewrite(ir: &mut Ir, plan: &Plan, is_recursive: bool) -> Result<()> {
    let timeline = Timeline::new(ir);
    let has_tensors = |op| {
        types::values_of(ir, op)
            .chain(ir.operands(op).iter().copied())
            .any(|value| ir.ty(value).is_tensor())
    };
    let concerned =
        |event: &Event| matches!(*event, Event::Enter(op) | Event::Exit(op) if has_tensors(op));
    let events: Vec<Event> = timeline.events.into_iter().filter(concerned).collect();
    let mut rewriter =
        Rewriter { plan, storage: Storage::new(is_recursive), buffers: FxHashMap::default() };
    for event in events {
        match event {
            Event::Enter(op) => rewriter.enter(ir, op),
            Event::Exit(op) if op == ir.root() => {}
            Event::Exit(op) if ir.regions(op).is_empty() => {
                rewriter.replace(&mut before(ir, op), op)
            }
            Event::Exit(op) => rewriter.leave_regions(ir, op),
        }
    }
    function::retype(ir, &plan.convention);
    crate::rewrite::erase_dead(ir, ir.root());
    release::free_all(ir, rewriter.storage.into_kept())
}

struct Rewriter<'a> {
    plan: &'a Plan,
    storage: Storage,
    /// The memref of each tensor so far.
    buffers: FxHashMap<Value, Value>,
}

impl Rewriter<'_> {
    /// Gives `op` the buffers that it works on, and its blocks their arguments.
    fn enter(&mut self, ir: &mut Ir, op: Op) {
        let b = &mut before(ir, op);
        for used in (0..b.operands(op).len()).map(|index| operand(op, index)) {
            let own = b.operand(used);
            let buffer = match self.plan.substitutes.get(&used) {
                Some(&Substitute::Copy(id)) => self.copy(b, own, id),
                Some(&Substitute::Blank(id)) => self.blank(b, own, id),
                Some(&Substitute::Operand(index)) => b.operands(op)[index],
                None => own,
            };
            b.set_operand(used, buffer);
            if self.plan.deliveries.get(&used) == Some(&Delivery::Given) {
                self.storage.give_away(b, buffer);
            }
        }
        if !b.regions(op).is_empty() {
            self.enter_regions(b, op);
        }
    }

    fn blank(&mut self, b: &mut Builder, model: Value, id: BufferId) -> Value {
        self.storage.like(b, model, self.plan.demands[id.0])
    }

    fn copy(&mut self, b: &mut Builder, source: Value, id: BufferId) -> Value {
        let buffer = self.blank(b, source, id);
        memref::Copy::build(b, source, buffer);
        buffer
    }

    /// Makes `buffer` stand for `tensor` from here on.
    fn bind(&mut self, b: &mut Builder, tensor: Value, buffer: Value) {
        let wanted = b.ty(tensor);
        let ty = if wanted.is_memref() { wanted } else { cast_type(b.ty(buffer), wanted) };
        let buffer = shaped::cast(b, buffer, ty);
        b.replace_uses(tensor, buffer);
        self.buffers.insert(tensor, buffer);
    }

    /// Binds `value` if its home is the buffer of another value, and says whether it did.
    fn bind_alias(&mut self, b: &mut Builder, value: Value) -> bool {
        let buffer = match self.plan.homes.get(&value) {
            Some(&Home::Operand(used)) => b.operand(used),
            Some(Home::With(tensor)) => self.buffers[tensor],
            _ => return false,
        };
        self.bind(b, value, buffer);
        true
    }

    /// Turns `value`, which stays in the IR, into a dense memref.
    fn retype(&mut self, ir: &mut Ir, value: Value) {
        ir.set_type(value, buffer_type(ir.ty(value)));
        self.buffers.insert(value, value);
        if self.plan.homes.get(&value) == Some(&Home::Received) {
            self.storage.keep(value);
        }
    }
}
