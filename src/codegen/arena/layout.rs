//! Where each temporary of a function lies in its arena.
//!
//! A temporary is a buffer that its own block frees: that of a `memref.alloc`, or the result of a
//! branch that allocates on every path. Its life is then a range of the ops in
//! source order, and two temporaries whose ranges are apart are never alive together, whatever the
//! loops and branches around them do. One pass in that order places them all:
//!
//! - Those of static size share block 0, each in the lowest gap that holds it. So the same few
//!   addresses are used again and again, and stay in the cache.
//! - One of dynamic size has a block to itself while it lives, which grows at run time. It takes
//!   the free block that fits its likely size best, and of equal ones the last that was freed.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::codegen::types;
use crate::dialects::memref::{ALIGNMENT, Alloc, Cast, Dealloc};
use crate::dialects::scf::{If, IndexSwitch, Parallel, Reduce};
use crate::ir::{DYNAMIC, Definition, Ir, Op, Type, Value};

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

/// If `op` frees a temporary, the results of the allocations that it may come from.
pub fn freed_allocations(ir: &Ir, op: Op) -> Option<Vec<Value>> {
    let (mut pending, mut found) = (vec![(op, ir.cast::<Dealloc>(op)?.memref(ir))], vec![]);
    while let Some((user, buffer)) = pending.pop() {
        let Definition::Result(op, position) = ir.definition(buffer) else { return None };
        (ir.block_of(op) == ir.block_of(user)).then_some(())?;
        if let Some(alloc) = ir.cast::<Alloc>(op) {
            found.push(alloc.alignment(ir).is_none_or(|it| it <= ALIGNMENT).then_some(buffer)?);
        } else if ir.is::<Cast>(op) {
            pending.push((op, ir.operands(op)[0]));
        } else {
            (ir.is::<If>(op) || ir.is::<IndexSwitch>(op)).then_some(())?;
            let ends = ir.regions(op).iter().map(|&region| ir.terminator(ir.blocks(region)[0]));
            pending.extend(ends.map(|end| (end, ir.operands(end)[position as usize])));
        }
    }
    Some(found)
}

impl Layout {
    /// That of a function, a loop, or one thread of a parallel loop. None has the temporaries of
    /// the parallel loops in it, nor of a combiner, which runs in both.
    pub fn of(ir: &Ir, scope: Op) -> Self {
        let is_scope = |&op: &Op| op == scope || ir.is::<Parallel>(op) || ir.is::<Reduce>(op);
        // For the result of each allocation, the buffer that is freed and all that it may be.
        let mut temporaries = FxHashMap::default();
        for op in ir.descendants(scope) {
            let found =
                freed_allocations(ir, op).filter(|_| ir.ancestry(op).find(is_scope) == Some(scope));
            let Some(all) = found.map(Rc::<[Value]>::from) else { continue };
            temporaries.extend(all.iter().map(|&it| (it, (ir.operands(op)[0], all.clone()))));
        }
        let (mut planner, mut tried) = (Planner::default(), FxHashSet::default());
        for op in ir.descendants(scope) {
            if let Some(op) = ir.cast::<Dealloc>(op) {
                // One in a branch, as before an abort, does not end the buffer's life.
                if freed_allocations(ir, op.0).is_some() {
                    planner.free(op.memref(ir));
                }
            } else if let Some((freed, all)) =
                ir.results(op).first().and_then(|it| temporaries.get(it))
                && tried.insert(*freed)
                && let Some(place) = planner.place(&ir.types(all))
            {
                planner.layout.places.extend(all.iter().chain([freed]).map(|&it| (it, place)));
            }
        }
        planner.layout
    }
}

impl Planner {
    /// A place that holds a buffer of any of these `types`.
    fn place(&mut self, types: &[Type]) -> Option<Place> {
        let likely = |&size: &i64| if size == DYNAMIC { LIKELY_SIZE } else { size };
        let bytes = |&ty: &Type| {
            ty.shape().iter().map(likely).fold(types::element_bytes(ty), i64::saturating_mul)
        };
        let bytes = types.iter().map(bytes).max()?;
        let is_static = types.iter().all(|ty| ty.has_static_shape() && ty.layout().is_none());
        match is_static && bytes <= LARGEST_SHARING {
            true => Some(Place::Offset(self.lowest_gap(bytes))),
            false => self.best_block(bytes).map(|position| Place::Block(position + 1)),
        }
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
