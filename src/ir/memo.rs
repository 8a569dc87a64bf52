//! What analyses have found out about indices and sizes, kept until an edit may make it untrue.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

use super::{Ir, Op, Traits, Type, Value};

/// A dim of a tensor or memref.
type Dim = (Value, usize);

#[derive(Default)]
pub(super) struct Memo(Mutex<Known>);

/// A copy of an arena starts with nothing known.
impl Clone for Memo {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Default)]
struct Known {
    indices: Option<Box<dyn Any + Send>>,
    /// Whether `indices` may rest on the size of anything but an argument of the function.
    rests_on_sizes: bool,
    /// For a dim, an equal one far back along its chain of updates.
    shortcuts: FxHashMap<Dim, Dim>,
    /// The keys of `shortcuts`. Each rests only on the op that defines it, and on earlier ones.
    trail: Vec<(Op, Dim)>,
    /// Where each op first comes in `trail`.
    first: FxHashMap<Op, usize>,
}

impl Known {
    fn forget_indices(&mut self) {
        (self.indices, self.rests_on_sizes) = (None, false);
    }

    fn truncate(&mut self, keep: usize) {
        for (op, dim) in self.trail.drain(keep..) {
            self.shortcuts.remove(&dim);
            if self.first.get(&op).is_some_and(|&first| first >= keep) {
                self.first.remove(&op);
            }
        }
    }
}

/// No index and no size is ever derived from a value of such a type.
pub(super) fn is_mere_data(ty: Type) -> bool {
    ty.is_vector() || ty.is_float()
}

impl Ir {
    fn known(&self) -> MutexGuard<'_, Known> {
        self.memo.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn known_mut(&mut self) -> &mut Known {
        self.memo.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lends `read` the bounds analysis's table, which is emptied by any edit that may change what
    /// an index is or where it lies. `read` must not call back in.
    pub fn with_index_memo<M: Any + Send + Default, T>(&self, read: impl FnOnce(&mut M) -> T) -> T {
        let mut known = self.known();
        let table = known.indices.get_or_insert_with(|| Box::new(M::default()));
        read(table.downcast_mut().expect("only one analysis keeps a table"))
    }

    /// Notes that the bounds analysis has traced a size of `shaped`.
    pub fn note_traced_size(&self, shaped: Value) {
        if self.defining_op(shaped).is_some() || self.op_around(shaped) != Some(self.root()) {
            self.known().rests_on_sizes = true;
        }
    }

    pub fn size_shortcut(&self, from: Dim) -> Option<Dim> {
        self.known().shortcuts.get(&from).copied()
    }

    /// Notes that all dims of `chain` equal `end`. Each comes with the op that says that it equals
    /// the next, and the last equals `end` or a dim with a shortcut to it.
    pub fn add_size_shortcuts(&self, chain: &[(Op, Dim)], end: Dim) {
        let known = &mut *self.known();
        for &(op, dim) in chain.iter().rev() {
            known.first.entry(op).or_insert(known.trail.len());
            known.trail.push((op, dim));
            known.shortcuts.insert(dim, end);
        }
    }

    pub(super) fn has_memo(&mut self) -> bool {
        let known = self.known_mut();
        known.indices.is_some() || !known.trail.is_empty()
    }

    /// Forgets what may rest on `op`, whose operands or attributes are changing.
    pub(super) fn doubt(&mut self, op: Op) {
        if !self.has_memo() {
            return;
        }
        let gives = |test: fn(Type) -> bool| self.results(op).iter().all(|&it| test(self.ty(it)));
        let is_leaf = self.regions(op).is_empty();
        if is_leaf && !self.has(op, Traits::TERMINATOR) && gives(is_mere_data) {
            return;
        }
        if !is_leaf || !gives(|ty| ty.is_shaped()) {
            self.known_mut().forget_indices();
        }
        self.doubt_sizes(op);
    }

    /// Forgets what may rest on `op`, after a change that can reach an index only through a size.
    pub(super) fn doubt_sizes(&mut self, op: Op) {
        let known = self.known_mut();
        if known.rests_on_sizes {
            known.forget_indices();
        }
        if known.trail.is_empty() {
            return;
        }
        let mut known = self.known();
        if let Some(&first) = self.ancestry(op).filter_map(|op| known.first.get(&op)).min() {
            known.truncate(first);
        }
    }

    /// Frees all that is known.
    pub fn forget_memo(&mut self) {
        if self.has_memo() {
            *self.known_mut() = Known::default();
        }
    }
}
