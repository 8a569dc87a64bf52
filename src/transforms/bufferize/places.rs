//! Parts of buffers, and whether two of them can share an element.
//!
//! The places of a buffer form a tree, with the whole buffer at its root. Equal slices of one place
//! are one place, so a tile that is computed where it will be inserted is known to be there.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::bounds::{self, Bounds, Sum};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{tensor, vector};
use crate::ir::{Ir, Mixed, Op, Value, Values};

/// Numbers the buffers of one function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct BufferId(pub usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place(usize);

/// The positions `start + i * stride`, for each `i` below `size`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Run {
    start: Sum,
    size: Sum,
    stride: Sum,
}

impl Run {
    /// A position past the last.
    fn end(&self) -> Option<Sum> {
        let stride = self.stride.as_const().filter(|&stride| stride > 0)?;
        Some(self.start.clone() + (self.size.clone() - 1) * stride + 1)
    }
}

/// A box of the elements of a tensor.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Tile {
    runs: Vec<Run>,
    /// The dims by which the elements of a slice are indexed in turn.
    kept: SmallVec<[usize; 4]>,
}

impl Tile {
    fn new(ir: &Ir, slice: &Slice, kept: SmallVec<[usize; 4]>) -> Self {
        let run = |dim: usize| {
            let [start, size, stride] = slice.lists().map(|list| bounds::sum(ir, list[dim]));
            Run { start, size, stride }
        };
        Self { runs: (0..slice.sizes.len()).map(run).collect(), kept }
    }

    /// The slice that `op` takes or inserts.
    pub fn of_slice(ir: &Ir, op: Op) -> Self {
        let part = ir
            .cast::<tensor::ExtractSlice>(op)
            .map_or(ir.operands(op)[0], |taken| taken.result(ir));
        let slice = Slice::of(ir, op);
        Self::new(ir, &slice, slice.kept_dims(ir.ty(part).shape()).unwrap_or_default())
    }

    /// A box around all that `op` takes from its tensor or writes to it, if its operands give one.
    pub fn touched_by(ir: &Ir, op: Op) -> Option<Self> {
        if ir.is::<tensor::ExtractSlice>(op) {
            return Some(Self::of_slice(ir, op));
        }
        let indices: Values = (ir.cast(op).map(|op: tensor::Extract| op.indices(ir)))
            .or_else(|| ir.cast(op).map(|op: tensor::Insert| op.indices(ir)))
            .or_else(|| ir.cast(op).map(|op: vector::Transfer| op.indices(ir)))?;
        let offsets: Vec<Mixed> = indices.iter().map(|&index| index.into()).collect();
        let sizes = match ir.cast(op) {
            Some(transfer) => transfer_sizes(ir, transfer)?,
            None => vec![Mixed::Static(1); indices.len()],
        };
        Some(Self::new(ir, &Slice::new(&offsets, &sizes), SmallVec::new()))
    }

    /// Whether it is `whole` itself, indexed in the same way.
    pub fn is_all_of(&self, ir: &Ir, whole: Value) -> bool {
        let is_full = |(dim, run): (usize, &Run)| {
            (run.start.as_const(), run.stride.as_const()) == (Some(0), Some(1))
                && run.size == bounds::dim(ir, whole, dim)
        };
        self.kept.len() == self.runs.len() && self.runs.iter().enumerate().all(is_full)
    }

    pub fn is_within(&self, bounds: &Bounds, outer: &Self) -> bool {
        self.runs.iter().zip(&outer.runs).all(|(inner, outer)| {
            inner == outer
                || outer.stride.as_const() == Some(1)
                    && bounds.at_most(&outer.start, &inner.start)
                    && inner.end().zip(outer.end()).is_some_and(|(a, b)| bounds.at_most(&a, &b))
        })
    }

    fn is_apart_from(&self, bounds: &Bounds, other: &Self) -> bool {
        self.runs.iter().zip(&other.runs).any(|(a, b)| {
            let ends = (a != b).then(|| a.end().zip(b.end())).flatten();
            ends.is_some_and(|(a_end, b_end)| {
                bounds.at_most(&a_end, &b.start) || bounds.at_most(&b_end, &a.start)
            })
        })
    }
}

/// How far a transfer reaches along each dim of its base.
fn transfer_sizes(ir: &Ir, transfer: vector::Transfer) -> Option<Vec<Mixed>> {
    let window = Some(transfer.window(ir)).filter(|window| window.is_lanewise(ir))?;
    let mask = window.mask.or_else(|| Some(vector::masking(ir, transfer.0)?.mask(ir)));
    let mut limits = mask.and_then(|mask| vector::mask_bounds(ir, mask)).into_iter().flatten();
    let size = |dim| {
        let Some(at) = window.map.position_of(dim) else { return Some(Mixed::Static(1)) };
        let lanes = (!window.ty.scalable_dims()[at]).then_some(window.ty.shape()[at]);
        let is_tighter = |&limit: &Mixed| {
            limit != vector::WHOLE && lanes.is_none_or(|lanes| bounds::at_most(ir, limit, lanes))
        };
        limits.next().filter(is_tighter).or(lanes.map(Mixed::Static))
    };
    (0..window.indices.len()).map(size).collect()
}

#[derive(Clone, PartialEq, Eq, Hash)]
enum Step {
    Root,
    Tile(Tile),
    /// The same elements under the shape that this op gives them.
    Reshape(Op),
}

struct Node {
    buffer: BufferId,
    parent: Option<Place>,
    step: Step,
}

#[derive(Default)]
pub struct Places {
    nodes: Vec<Node>,
    children: FxHashMap<(Place, Step), Place>,
}

impl Places {
    pub fn root(&mut self, buffer: BufferId) -> Place {
        self.nodes.push(Node { buffer, parent: None, step: Step::Root });
        Place(self.nodes.len() - 1)
    }

    fn child(&mut self, parent: Place, step: Step) -> Place {
        let buffer = self.buffer(parent);
        *self.children.entry((parent, step.clone())).or_insert_with(|| {
            self.nodes.push(Node { buffer, parent: Some(parent), step });
            Place(self.nodes.len() - 1)
        })
    }

    pub fn tile(&mut self, parent: Place, tile: Tile) -> Place {
        self.child(parent, Step::Tile(tile))
    }

    pub fn reshaped(&mut self, ir: &Ir, source: Place, op: Op) -> Place {
        match self.nodes[source.0] {
            Node { step: Step::Reshape(inner), parent: Some(original), .. }
                if shaped::undoes(ir, op, inner) =>
            {
                original
            }
            _ => self.child(source, Step::Reshape(op)),
        }
    }

    pub fn buffer(&self, place: Place) -> BufferId {
        self.nodes[place.0].buffer
    }

    /// `place`, then those that it lies in.
    fn path(&self, place: Place) -> impl Iterator<Item = Place> {
        std::iter::successors(Some(place), |place| self.nodes[place.0].parent)
    }

    fn tile_of(&self, place: Place) -> Option<&Tile> {
        if let Step::Tile(tile) = &self.nodes[place.0].step { Some(tile) } else { None }
    }

    /// Whether `place` is all of its buffer, under any shape.
    pub fn is_whole(&self, place: Place) -> bool {
        self.path(place).all(|place| self.tile_of(place).is_none())
    }

    pub fn is_root(&self, place: Place) -> bool {
        self.nodes[place.0].parent.is_none()
    }

    /// Whether `inner` was cut out of `outer`.
    pub fn is_below(&self, inner: Place, outer: Place) -> bool {
        self.path(inner).skip(1).any(|place| place == outer)
    }

    /// The tile of `parent` that `place` lies in.
    pub fn tile_under(&self, parent: Place, place: Place) -> Option<&Tile> {
        self.tile_of(self.path(place).find(|place| self.nodes[place.0].parent == Some(parent))?)
    }

    pub fn may_overlap(&self, ir: &Ir, first: Place, second: Place) -> bool {
        if self.buffer(first) != self.buffer(second) {
            return false;
        }
        let [first, second] =
            [first, second].map(|place| self.path(place).collect::<SmallVec<[_; 8]>>());
        let fork = first.iter().rev().zip(second.iter().rev()).find(|(a, b)| a != b);
        let tiles = fork.and_then(|(&a, &b)| self.tile_of(a).zip(self.tile_of(b)));
        !tiles.is_some_and(|(a, b)| a.is_apart_from(&Bounds::new(ir), b))
    }
}
