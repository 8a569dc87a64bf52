//! Decides, in one walk of a function, which updates may happen in place.
//!
//! Each tensor has a [`Place`] in a buffer, and each buffer a list of the reads that are still to
//! come. An op may write a place if none of those reads needs what is there. Otherwise it gets a
//! new buffer. So no tensor changes while anything can still see it.

mod boundaries;
mod conflicts;
mod control;
mod memrefs;
mod updates;

use rustc_hash::{FxHashMap, FxHashSet};

use super::conventions::Context;
use super::insertion::anchor;
use super::places::{BufferId, Place, Places};
use super::plan::{Delivery, Demand, Home, Plan, Substitute};
use super::timeline::{Event, Timeline};
use super::types::{self, buffer_type, is_dense, tensor_uses};
use super::versions::{Contents, Versions};
use crate::diagnostic::Result;
use crate::dialects::bufferization::{AllocTensor, MaterializeInDestination, ToBuffer, ToTensor};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::{advice, func, tensor};
use crate::ir::{Block, Ir, Op, Traits, Type, Use, Value};
use conflicts::Reader;

pub fn analyze(ir: &Ir, context: &Context) -> Result<Plan> {
    let timeline = Timeline::new(ir);
    let returned = |call, position| {
        Some(ir.operands(call)[*context.calls.get(&call)?.returned.get(&position)?])
    };
    let versions = Versions::new(ir, &timeline, returned);
    let contents = Contents::new(ir, &versions);
    let mut snapshots = FxHashSet::default();
    loop {
        let known = snapshots.len();
        let mut analysis = Analysis {
            ir,
            context,
            timeline: &timeline,
            versions: &versions,
            contents: &contents,
            snapshots: &mut snapshots,
            now: 0,
            scopes: vec![],
            claimed: vec![],
            borrowed: vec![],
            places: Places::default(),
            buffers: vec![],
            tensors: FxHashMap::default(),
            plan: Plan::default(),
        };
        analysis.run()?;
        if analysis.snapshots.len() == known {
            return Ok(analysis.plan);
        }
    }
}

/// Whether the iterations of `op` may run at the same time, now or after later verbs.
pub fn is_concurrent(ir: &Ir, op: Op) -> bool {
    ir.has(op, Traits::PARALLEL) || ir.is::<Structured>(op)
}

#[derive(Clone, Copy, PartialEq)]
enum Owner {
    /// The function: this block frees it, or gives it away.
    Block(Option<Block>),
    Caller {
        position: usize,
        writable: bool,
    },
    /// Whoever owns the memref that this op turned into a tensor.
    Memref {
        borrow: ToTensor,
        writable: bool,
    },
}

struct Buffer {
    owner: Owner,
    readers: Vec<Reader>,
    /// When the last op that names a tensor in it has run, as far as is known yet.
    last_use: usize,
}

#[derive(Clone, Copy)]
struct Tensor {
    place: Place,
    /// The type of its memref, given dense buffers.
    ty: Type,
    /// The concurrent op in which each iteration has the place to itself.
    scope: Option<Op>,
    has_contents: bool,
    /// Another tensor has been given a place that follows from this one's.
    is_built_on: bool,
}

struct Analysis<'a> {
    ir: &'a Ir,
    context: &'a Context<'a>,
    timeline: &'a Timeline,
    versions: &'a Versions,
    contents: &'a Contents<'a>,
    /// The tensors from memrefs that change too early to be used as they are. Finding one more
    /// starts the analysis again.
    snapshots: &'a mut FxHashSet<ToTensor>,
    now: usize,
    /// The concurrent ops around the current one.
    scopes: Vec<Op>,
    /// What the current op writes so far.
    claimed: Vec<Place>,
    /// The buffers of [`Owner::Memref`] that may still be in use.
    borrowed: Vec<(BufferId, ToTensor)>,
    places: Places,
    buffers: Vec<Buffer>,
    tensors: FxHashMap<Value, Tensor>,
    plan: Plan,
}

impl Analysis<'_> {
    fn run(&mut self) -> Result<()> {
        for (now, &event) in self.timeline.events.iter().enumerate() {
            self.now = now;
            match event {
                Event::Enter(op) => {
                    self.claimed.clear();
                    self.enter(op)?;
                    self.scopes.extend(is_concurrent(self.ir, op).then_some(op));
                }
                Event::Exit(op) => {
                    self.scopes.pop_if(|scope| *scope == op);
                    self.leave_regions(op);
                }
            }
        }
        Ok(())
    }

    fn enter(&mut self, op: Op) -> Result<()> {
        let ir = self.ir;
        if let Some(materialize) = ir.cast::<MaterializeInDestination>(op) {
            if materialize.result(ir).is_some() {
                self.note_materialized(types::operand(op, 1))?;
            }
            self.materialize(materialize);
            return Ok(());
        }
        self.note_memref_writes(op);
        let gives_tensor = types::values_of(ir, op).any(|value| ir.ty(value).is_tensor());
        if op == ir.root() {
            self.enter_function(func::Func(op))?;
        } else if !gives_tensor && tensor_uses(ir, op).next().is_none() {
            return Ok(());
        } else if ir.is::<tensor::Empty>(op) || ir.is::<AllocTensor>(op) {
            let has_contents = tensor_uses(ir, op).next().is_some();
            let tensor = self.new_home(ir.result(op));
            self.define(ir.result(op), Tensor { has_contents, ..tensor });
        } else if ir.has(op, Traits::VIEW) {
            self.view(op);
        } else if let Some(insert) = ir.cast::<tensor::InsertSlice>(op) {
            self.insert_slice(insert);
        } else if let Some(borrow) = ir.cast::<ToTensor>(op) {
            self.borrow(borrow);
        } else if let Some(lend) = ir.cast::<ToBuffer>(op) {
            self.lend(lend)?;
        } else if ir.is::<func::Call>(op) || ir.is::<func::CallIndirect>(op) {
            self.call(op)?;
        } else if control::passes_tensors(ir, op) {
            self.enter_regions(op);
        } else if !Destination::operands(ir, op).is_empty() && takes_memrefs(ir, op) {
            self.update(op);
        } else if gives_tensor || !(takes_memrefs(ir, op) || is_plain_use(ir, op)) {
            let message = format!("`{}` on tensors has no form on buffers", ir.name(op));
            let advice = advice::replacement(ir.name(op));
            return Err(ir
                .error(op, message)
                .help(advice.as_deref().unwrap_or("give it scalars, vectors or memrefs")));
        }
        Ok(())
    }

    fn tensor_at(&self, used: Use) -> Tensor {
        self.tensors[&self.ir.operand(used)]
    }

    fn buffer_of(&mut self, tensor: Tensor) -> &mut Buffer {
        &mut self.buffers[self.places.buffer(tensor.place).0]
    }

    /// All of a new buffer, for a tensor of type `ty`.
    fn new_buffer(&mut self, ty: Type, owner: Owner) -> Tensor {
        let place = self.places.root(BufferId(self.buffers.len()));
        self.buffers.push(Buffer { owner, readers: vec![], last_use: self.now });
        self.plan.demands.push(Demand::AnyLayout);
        let scope = self.scopes.last().copied();
        Tensor { place, ty: buffer_type(ty), scope, has_contents: true, is_built_on: false }
    }

    /// Plans a new buffer for `value`.
    fn new_home(&mut self, value: Value) -> Tensor {
        let tensor = self.new_buffer(self.ir.ty(value), Owner::Block(self.ir.home(value)));
        self.plan.homes.insert(value, Home::New(self.places.buffer(tensor.place)));
        tensor
    }

    /// Plans a new buffer for an operand, with its contents if the op needs them.
    fn substitute(&mut self, used: Use) -> Tensor {
        let ir = self.ir;
        let has_contents = self.tensor_at(used).has_contents && self.contents.are_read_by(ir, used);
        let tensor = self
            .new_buffer(ir.ty(ir.operand(used)), Owner::Block(ir.block_of(anchor(ir, used.op))));
        let buffer = self.places.buffer(tensor.place);
        let substitute =
            if has_contents { Substitute::Copy(buffer) } else { Substitute::Blank(buffer) };
        self.plan.substitutes.insert(used, substitute);
        Tensor { has_contents, ..tensor }
    }

    /// The operand's tensor, for another to be placed by.
    fn build_on(&mut self, value: Value) -> Tensor {
        self.tensors.entry(value).and_modify(|tensor| tensor.is_built_on = true);
        Tensor { is_built_on: false, ..self.tensors[&value] }
    }

    fn demand(&mut self, tensor: Tensor, demand: Demand) {
        let level = &mut self.plan.demands[self.places.buffer(tensor.place).0];
        *level = demand.max(*level);
    }

    /// The operand as it is if its layout `fits`, and else a dense copy.
    fn with_layout(&mut self, used: Use, fits: impl Fn(Type) -> bool) -> Tensor {
        let tensor = match fits(self.tensor_at(used).ty) {
            true => self.build_on(self.ir.operand(used)),
            false => self.substitute(used),
        };
        self.demand(tensor, Demand::Dense);
        tensor
    }

    /// Plans that a dense heap buffer goes to a new owner: the operand's own if nothing else needs
    /// it, and else a copy.
    fn give(&mut self, used: Use, is_last_use: impl Fn(&Buffer) -> bool) {
        let (tensor, giver) = (self.tensor_at(used), Owner::Block(self.ir.block_of(used.op)));
        let is_whole = self.places.is_whole(tensor.place) && is_dense(tensor.ty);
        let buffer = self.buffer_of(tensor);
        let given = if is_whole && buffer.owner == giver && is_last_use(buffer) {
            tensor
        } else {
            self.substitute(used)
        };
        self.buffer_of(given).owner = Owner::Block(None);
        self.demand(given, Demand::Heap);
        self.plan.deliveries.insert(used, Delivery::Given);
    }

    /// Defines a value whose buffer some other block or function gives away.
    fn receive(&mut self, value: Value) {
        let tensor = self.new_buffer(self.ir.ty(value), Owner::Block(self.ir.home(value)));
        self.plan.homes.insert(value, Home::Received);
        self.define(value, tensor);
    }
}

/// Whether `op` accepts memrefs where it has tensors, and says what it does to them.
fn takes_memrefs(ir: &Ir, op: Op) -> bool {
    let inner_tensors = types::blocks_of(ir, op)
        .any(|block| types::tensors(ir, ir.arguments(block)).next().is_some());
    ir.is::<tensor::Insert>(op)
        || !inner_tensors
            && ir.def(op).operands.iter().enumerate().all(|(index, group)| {
                types::tensors(ir, ir.operand_group(op, index)).all(|(_, value)| {
                    !group.constraint.access.is_empty()
                        && (group.constraint.accepts)(buffer_type(ir.ty(value)))
                })
            })
}

/// Whether `op` is a question with a twin on memrefs, or is dealt with by the op around it.
fn is_plain_use(ir: &Ir, op: Op) -> bool {
    let is_passed_on = ir.has(op, Traits::TERMINATOR)
        && ir.has(op, Traits::KNOWN_EFFECTS)
        && ir
            .parent(op)
            .is_some_and(|parent| parent == ir.root() || control::passes_tensors(ir, parent));
    is_passed_on
        || ir.is::<tensor::ParallelInsertSlice>(op)
        || super::rewrite::twin(ir.def(op)).is_some()
}
