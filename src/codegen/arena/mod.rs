//! The memory plan: temporaries share an arena that outlasts the call, so that a later call meets
//! neither `malloc` nor a page fault.
//!
//! [`layout`] places the temporaries of a function by their lives. `runtime.ll` keeps the arenas, in
//! one pool for the whole library or kernel. A function takes one when it first needs it, and gives
//! it back wherever it returns. So each call, each thread of a parallel loop and each level of a
//! recursion has its own.

mod layout;

pub use self::layout::freed_allocations;
use self::layout::{Layout, Place};
use super::function::Emitter;
use super::llvm::{Moment, Ty, Val};
use super::part::Part;
use crate::ir::{Op, Value};

/// The [shared name](super::plan::Plan::shared_name) of the function that frees all idle arenas.
pub const CLEAR: &str = "clear";

/// The arena of the function that is being emitted.
pub struct Arena<'l> {
    layout: Layout,
    /// A stack slot with the arena's address, or null until one is taken.
    held: Val<'l>,
    /// Where in the pool to look first: 0 for a function, and for a thread one more than its number.
    lane: Val<'l>,
}

/// Puts the pool and its functions in `part`. A library empties it when it is unloaded.
pub fn define_runtime(part: &Part) {
    part.link_runtime(include_str!("runtime.ll"));
    if !part.mode.is_jit() {
        part.ll.call_at(Moment::Unload, &part.plan.shared_name(CLEAR));
    }
}

impl<'l> Emitter<'_, 'l> {
    /// Plans the temporaries of `scope`, the function or the loop that is a function here.
    pub fn plan_arena(&mut self, scope: Op, lane: Val<'l>) {
        if self.symbol.has_temporaries && self.part.plan.needs_arena(self.part.mode) {
            let layout = Some(Layout::of(self.ir, scope)).filter(|it| !it.places.is_empty());
            let null = self.ll.zero(Ty::POINTER);
            self.arena = layout.map(|layout| Arena { layout, held: null.spill(), lane });
        }
    }

    pub fn is_in_arena(&self, buffer: Value) -> bool {
        self.arena.as_ref().is_some_and(|arena| arena.layout.places.contains_key(&buffer))
    }

    /// The address of `buffer`, which [is in the arena](Self::is_in_arena) and has `bytes`. It is null
    /// if there is no memory. To LLVM it is a new object, as one from `malloc` is.
    pub fn reserve(&self, buffer: Value, bytes: Val<'l>) -> Val<'l> {
        let (ll, arena) = (self.ll, self.arena.as_ref().expect("the buffer is in the arena"));
        let (block, bytes, offset) = match arena.layout.places[&buffer] {
            Place::Offset(offset) => (0, ll.index(arena.layout.shared_bytes), offset),
            Place::Block(number) => (number as i64, bytes, 0),
        };
        let arguments = [arena.held, arena.lane, ll.index(block), bytes, ll.index(offset)];
        ll.call_allocator(&self.part.plan.shared_name("reserve"), &arguments)
    }

    /// Returns `values` from the function.
    pub fn leave(&self, values: &[Val<'l>]) {
        if let Some(arena) = &self.arena {
            let (ll, held) = (self.ll, arena.held.load(Ty::POINTER));
            let release = self.part.plan.shared_name("release");
            ll.when(held.address_bits().ne(0), || _ = ll.call_c(&release, &[held], &[]));
        }
        self.ll.ret(values);
    }
}
