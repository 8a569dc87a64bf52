//! Two facts about tensors that do not depend on buffers: which tensor each is an update of, and
//! whose contents are ever looked at.

use rustc_hash::{FxHashMap, FxHashSet};

use super::places::Tile;
use super::timeline::{Event, Timeline};
use super::types::{blocks_of, tensors};
use crate::analysis::bounds;
use crate::dialects::bufferization::MaterializeInDestination;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::scf::Loop;
use crate::dialects::shaped;
use crate::dialects::{cf, tensor, vector};
use crate::ir::{Ir, Op, Traits, Use, Value};

/// Which tensors are new versions of others, with the same sizes.
#[derive(Default)]
pub struct Versions {
    previous: FxHashMap<Value, Value>,
    first: FxHashMap<Value, Value>,
    /// The initial value of each carried tensor whose loop yields a version of it.
    initial: FxHashMap<Value, Value>,
}

impl Versions {
    /// `returned` gives the operand of a call that its result at some position stands for.
    pub fn new(
        ir: &Ir,
        timeline: &Timeline,
        returned: impl Fn(Op, usize) -> Option<Value>,
    ) -> Self {
        let mut versions = Self::default();
        for &event in &timeline.events {
            let Event::Exit(op) = event else { continue };
            for (position, result) in tensors(ir, ir.results(op)) {
                let Some(previous) =
                    returned(op, position).or_else(|| versions.find(ir, op, position))
                else {
                    continue;
                };
                versions.previous.insert(result, previous);
                versions.first.insert(result, versions.first(previous));
                if let Some(counted) = ir.cast::<Loop>(op) {
                    versions.initial.insert(counted.iter_args(ir)[position], previous);
                }
            }
        }
        versions
    }

    pub fn without_calls(ir: &Ir) -> Self {
        Self::new(ir, &Timeline::new(ir), |_, _| None)
    }

    fn find(&self, ir: &Ir, op: Op, position: usize) -> Option<Value> {
        if let Some(used) = Destination::of_result(ir, ir.results(op)[position]) {
            return Some(ir.operand(used));
        }
        if let Some(cast) = ir.cast::<tensor::Cast>(op) {
            return Some(cast.source(ir));
        }
        if shaped::is_regrouping(ir, op) {
            let inner = ir.defining_op(self.first(ir.operands(op)[0]))?;
            return shaped::undoes(ir, op, inner).then(|| ir.operands(inner)[0]);
        }
        if let Some(counted) = ir.cast::<Loop>(op).filter(|counted| counted.is_sequential(ir)) {
            let kept = self.at_entry(ir, counted.yielded(ir)[position], op)
                == counted.iter_args(ir)[position];
            return kept.then(|| counted.inits(ir)[position]);
        }
        if ir.regions(op).is_empty()
            || ir.has(op, Traits::LOOP)
            || !ir.has(op, Traits::KNOWN_EFFECTS)
        {
            return None;
        }
        let mut entries =
            exits(ir, op).map(|exit| self.at_entry(ir, ir.operands(exit)[position], op));
        let first = entries.next()?;
        (!ir.is_defined_in(first, op) && entries.all(|other| other == first)).then_some(first)
    }

    pub fn previous(&self, value: Value) -> Option<Value> {
        self.previous.get(&value).copied()
    }

    pub fn first(&self, value: Value) -> Value {
        self.first.get(&value).copied().unwrap_or(value)
    }

    /// An early tensor with the type and sizes of `value`. Asking that for a size saves a walk
    /// through all the versions between them.
    pub fn sized_like(&self, ir: &Ir, value: Value) -> Value {
        let outer = |first: &Value| Some(self.first(*self.initial.get(first)?));
        let firsts = std::iter::successors(Some(self.first(value)), outer);
        firsts.filter(|&first| ir.ty(first) == ir.ty(value)).last().unwrap_or(value)
    }

    /// The latest version of `value` from outside `op`, or else its first version.
    pub fn at_entry(&self, ir: &Ir, value: Value, op: Op) -> Value {
        let is_entry =
            |&version: &Value| self.previous(version).is_none() || !ir.is_defined_in(version, op);
        std::iter::successors(Some(value), |&value| self.previous(value))
            .find(is_entry)
            .unwrap_or(value)
    }
}

/// The terminators by which control leaves the regions of `op`.
pub fn exits(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    blocks_of(ir, op)
        .filter_map(|block| ir.last_op(block))
        .filter(|&last| !ir.is::<cf::Branch>(last))
}

/// The tensors of which only the sizes matter.
pub struct Contents<'a> {
    unread: FxHashSet<Value>,
    versions: &'a Versions,
}

impl<'a> Contents<'a> {
    pub fn new(ir: &Ir, versions: &'a Versions) -> Self {
        let mut contents = Self { unread: FxHashSet::default(), versions };
        for op in ir.walk(ir.root()).into_iter().rev() {
            for (_, result) in tensors(ir, ir.results(op)) {
                if !ir.uses(result).iter().any(|&used| contents.are_read_by(ir, used)) {
                    contents.unread.insert(result);
                }
            }
        }
        contents
    }

    pub fn matter(&self, value: Value) -> bool {
        !self.unread.contains(&value)
    }

    /// Whether the op looks at elements of this operand, or passes them on to one that does.
    pub fn are_read_by(&self, ir: &Ir, used: Use) -> bool {
        let (op, index) = (used.op, used.index as usize);
        let passed_on =
            || Destination::result_for(ir, used).is_some_and(|result| self.matter(result));
        if let Some(structured) = ir.cast::<Structured>(op) {
            structured.reads(ir, index) || (passed_on() && !structured.overwrites(ir, index))
        } else if ir.has(op, Traits::VIEW) && index == 0 {
            self.matter(ir.result(op))
        } else if Destination::operands(ir, op).contains(&index) && !ir.has(op, Traits::LOOP) {
            passed_on() && !replaces_all(ir, op, self.versions.sized_like(ir, ir.operand(used)))
        } else {
            let is_shared_output = ir.is::<tensor::ParallelInsertSlice>(op) && index > 0;
            !(is_shared_output || ir.is::<tensor::Dim>(op) || ir.is::<tensor::Rank>(op))
        }
    }
}

/// Whether `op` writes every element of its destination, which has the sizes of `dest`.
fn replaces_all(ir: &Ir, op: Op, dest: Value) -> bool {
    if ir.is::<tensor::InsertSlice>(op) {
        return Tile::of_slice(ir, op).is_all_of(ir, dest);
    }
    let Some(transfer) = ir.cast::<vector::Transfer>(op) else {
        return ir.is::<MaterializeInDestination>(op);
    };
    let window = transfer.window(ir);
    let is_covered = |(dim, &index): (usize, &Value)| {
        let lanes = window.map.position_of(dim).map_or(1, |at| window.ty.shape()[at]);
        ir.constant_int(index) == Some(0) && bounds::at_most(ir, &bounds::dim(ir, dest, dim), lanes)
    };
    window.mask.is_none()
        && vector::masking(ir, op).is_none()
        && window.is_lanewise(ir)
        && window.indices.iter().enumerate().all(is_covered)
}
