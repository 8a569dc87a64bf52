//! Where each temporary of a function lies in its arena.
//!
//! A temporary is a `memref.alloc` that its own block frees. Its life is then a range of the ops in
//! source order, and two temporaries whose ranges are apart are never alive together, whatever the
//! loops and branches around them do. One pass in that order places them all:
//!
//! - Those of static size share block 0, each in the lowest gap that holds it. So the same few
//!   addresses are used again and again, and stay in the cache.
//! - One of dynamic size has a block to itself while it lives, which grows at run time. It takes
//!   the free block that fits its likely size best, and of equal ones the last that was freed.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use crate::codegen::types;
use crate::dialects::memref::{ALIGNMENT, Alloc, Dealloc};
use crate::dialects::scf::{Parallel, Reduce};
use crate::ir::{DYNAMIC, Ir, Op, Type, Value};

/// How many blocks an arena has. `runtime.ll` says the same.
const BLOCKS: usize = 127;
/// What a dynamic size is taken to be.
const LIKELY_SIZE: i64 = 128;
/// A larger temporary is mapped only if the program reaches it.
const LARGEST_SHARING: i64 = 1 << 30;

#[derive(Clone, Copy)]
pub enum Place {
    /// At this offset in block 0.
    Offset(i64),
    Block(usize),
}

#[derive(Default)]
pub struct Layout {
    pub places: FxHashMap<Value, Place>,
    /// The size of block 0.
    pub shared_bytes: i64,
}

#[derive(Default)]
struct Planner {
    layout: Layout,
    /// The start and end of each live range of block 0.
    live: BTreeMap<i64, i64>,
    /// The likely size of each later block.
    sizes: Vec<i64>,
    /// The positions in `sizes` of the free blocks, in the order that they were freed.
    free: Vec<usize>,
}

/// Whether `op` allocates a buffer that its own block frees.
pub fn is_temporary(ir: &Ir, op: Op) -> bool {
    let frees_it = |user| ir.is::<Dealloc>(user) && ir.block_of(user) == ir.block_of(op);
    ir.cast::<Alloc>(op).is_some_and(|alloc| {
        alloc.alignment(ir).is_none_or(|asked| asked <= ALIGNMENT)
            && ir.users(ir.result(op)).any(frees_it)
    })
}

impl Layout {
    /// That of a function, a loop, or one thread of a parallel loop. None has the temporaries of the
    /// parallel loops in it, nor of a combiner, which runs in both.
    pub fn of(ir: &Ir, scope: Op) -> Self {
        let is_scope = |&op: &Op| op == scope || ir.is::<Parallel>(op) || ir.is::<Reduce>(op);
        let mut planner = Planner::default();
        for op in ir.descendants(scope) {
            if is_temporary(ir, op) && ir.ancestry(op).find(is_scope) == Some(scope) {
                planner.place(ir.result(op), ir.ty(ir.result(op)));
            } else if let Some(buffer) = ir.cast::<Dealloc>(op).map(|op| op.memref(ir))
                && ir.home(buffer) == ir.block_of(op)
            {
                planner.free(buffer);
            }
        }
        planner.layout
    }
}

impl Planner {
    fn place(&mut self, buffer: Value, ty: Type) {
        let likely = |&size: &i64| if size == DYNAMIC { LIKELY_SIZE } else { size };
        let bytes =
            ty.shape().iter().map(likely).fold(types::element_bytes(ty), i64::saturating_mul);
        let place = match ty.has_static_shape() && ty.layout().is_none() && bytes <= LARGEST_SHARING
        {
            true => Some(Place::Offset(self.lowest_gap(bytes))),
            false => self.best_block(bytes).map(|position| Place::Block(position + 1)),
        };
        self.layout.places.extend(place.map(|place| (buffer, place)));
    }

    fn lowest_gap(&mut self, bytes: i64) -> i64 {
        let (bytes, mut start) = ((bytes.max(1) + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT, 0);
        for (&taken, &end) in &self.live {
            if start + bytes <= taken {
                break;
            }
            start = end;
        }
        self.live.insert(start, start + bytes);
        self.layout.shared_bytes = self.layout.shared_bytes.max(start + bytes);
        start
    }

    fn best_block(&mut self, bytes: i64) -> Option<usize> {
        let misfit = |&at: &usize| {
            let size = self.sizes[self.free[at]];
            (size < bytes, size.abs_diff(bytes))
        };
        let position = match (0..self.free.len()).rev().min_by_key(misfit) {
            Some(at) => self.free.remove(at),
            None if self.sizes.len() + 1 == BLOCKS => return None,
            None => {
                self.sizes.push(bytes);
                self.sizes.len() - 1
            }
        };
        self.sizes[position] = self.sizes[position].max(bytes);
        Some(position)
    }

    fn free(&mut self, buffer: Value) {
        match self.layout.places.get(&buffer) {
            Some(Place::Offset(start)) => _ = self.live.remove(start),
            Some(Place::Block(number)) if !self.free.contains(&(number - 1)) => {
                self.free.push(number - 1)
            }
            _ => {}
        }
    }
}
