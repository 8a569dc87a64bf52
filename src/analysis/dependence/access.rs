//! The elements that the ops in a loop touch, as subscripts of the buffers behind their views.

use crate::analysis::bounds::{self, Bounds, Sum, Term};
use crate::analysis::effects::Effect;
use crate::analysis::self_overlap::SelfOverlap;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::{memref, shaped, tensor, vector};
use crate::ir::{self, AffineMap, Definition, Ir, Mixed, Op, Traits, Type, Value, Values, View};

/// A load or store of one element, of either dialect.
#[derive(Clone, Copy, PartialEq)]
pub struct ElementAccess(pub Op);

impl From<ElementAccess> for Op {
    fn from(view: ElementAccess) -> Self {
        view.0
    }
}

impl View for ElementAccess {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let is_load = ir.is::<affine::Load>(op) || ir.is::<memref::Load>(op);
        (is_load || Self(op).stored(ir).is_some()).then_some(Self(op))
    }
}

impl ElementAccess {
    /// The value that a store writes.
    pub fn stored(self, ir: &Ir) -> Option<Value> {
        let affine = ir.cast::<affine::Store>(self.0).map(|store| store.value(ir));
        affine.or_else(|| Some(ir.cast::<memref::Store>(self.0)?.value(ir)))
    }

    /// The memref and the subscripts.
    pub fn place(self, ir: &Ir) -> (Value, AppliedMap) {
        if let Some(access) = ir.cast::<affine::MemoryOp>(self.0) {
            return (access.memref(ir), access.subscripts(ir));
        }
        let (memref, indices) = match ir.cast::<memref::Store>(self.0) {
            Some(store) => (store.memref(ir), store.indices(ir)),
            None => (memref::Load(self.0).memref(ir), memref::Load(self.0).indices(ir)),
        };
        (memref, AppliedMap::new(AffineMap::identity(indices.len()), &indices))
    }

    /// Whether the two keep to different channels of one memref, as `[i, 0]` and `[j, 1]` do, or
    /// `[2 * i]` and `[2 * j + 1]`. This is the GCD test, so it holds across all iterations.
    pub fn is_in_other_channel(self, ir: &Ir, other: Self) -> bool {
        let [(memref, own), (same, theirs)] = [self, other].map(|access| access.place(ir));
        let never_meet = |(x, y): (&Sum, &Sum)| {
            let factors = x.terms().iter().chain(y.terms()).map(|term| term.1.unsigned_abs());
            !x.constant.abs_diff(y.constant).is_multiple_of(factors.fold(0, ir::gcd))
        };
        memref == same
            && SelfOverlap::of(ir, memref) == SelfOverlap::None
            && bounds::of_map(ir, &own).iter().zip(&bounds::of_map(ir, &theirs)).any(never_meet)
    }
}

/// The positions `start + stride * n` along one dim, for each `n` from 0 to below all `counts`.
#[derive(Clone)]
pub struct Span {
    pub start: Sum,
    pub stride: i64,
    pub counts: Vec<Sum>,
}

impl Span {
    pub(super) fn new(start: Sum, count: impl Into<Sum>) -> Self {
        Self { start, stride: 1, counts: vec![count.into()] }
    }

    fn whole() -> Self {
        Self { start: 0.into(), stride: 1, counts: vec![] }
    }

    pub fn is_point(&self) -> bool {
        self.counts.contains(&1.into())
    }

    /// Whether all positions are shown to lie from 0 to below `length`.
    pub(super) fn lies_below(&self, bounds: &Bounds, length: &Sum) -> bool {
        self.counts.iter().any(|count| {
            let (first, last) =
                (&self.start, &(self.start.clone() + (count.clone() - 1) * self.stride));
            let (low, high) = if self.stride < 0 { (last, first) } else { (first, last) };
            bounds.is_nonnegative(low) && bounds.at_most(&(high.clone() + 1), length)
        })
    }

    /// The same positions in the source of a view that takes `size` of them from `offset`. Unless
    /// they may `stray`, they end with the view.
    fn seen_through(
        mut self,
        ir: &Ir,
        [offset, size, stride]: [Mixed; 3],
        stray: bool,
    ) -> Option<Self> {
        let stride = ir.constant_int(stride)?;
        if self.stride == 1 && !self.is_point() && !stray {
            self.counts.push(bounds::sum(ir, size) - self.start.clone());
        }
        let start = bounds::sum(ir, offset) + self.start * stride;
        Some(Self { start, stride: self.stride.checked_mul(stride)?, counts: self.counts })
    }
}

/// One op's reads or writes of one buffer.
#[derive(Clone)]
pub struct Access {
    pub op: Op,
    pub writes: bool,
    /// The operand.
    pub memref: Value,
    /// The first value behind the operand's views that the loop does not define, or else `root`.
    pub outside: Value,
    /// The buffer that `spans` are subscripts of.
    pub root: Value,
    /// `None` for a dim about which nothing is known.
    pub spans: Vec<Option<Span>>,
    /// Whether the op touches all of the spans, and not merely some part of them.
    pub is_exact: bool,
    /// Whether different subscripts may name one element, so that addresses must be compared: the
    /// root's strides overlap, or a vector may run past the end of its row.
    pub by_address: bool,
}

impl Access {
    /// The access behind an effect of an op in `scope`. `None` for an effect on no named buffer.
    pub fn of(ir: &Ir, scope: Op, effect: Effect) -> Option<Self> {
        let (op, memref) = (effect.op, effect.buffer?);
        let known = spans(ir, op);
        let takes_indices = ir.operands(op).iter().any(|&used| ir.ty(used).element().is_index());
        let is_atomic = ir.is::<memref::AtomicRmw>(op) || ir.is::<memref::GenericAtomicRmw>(op);
        let is_exact = known.as_ref().map_or(!takes_indices && !is_atomic, |known| known.1);
        let spans =
            known.map_or_else(|| vec![Span::whole(); ir.ty(memref).rank()], |known| known.0);
        let by_address = may_stray(ir, op, memref, &spans);
        let mut access = Self {
            op,
            by_address,
            writes: effect.access != ir::Access::READ,
            memref,
            outside: memref,
            root: memref,
            spans: spans.into_iter().map(Some).collect(),
            is_exact: is_exact && vector::masking(ir, op).is_none(),
        };
        access.look_through_views(ir, scope);
        Some(access)
    }

    /// The write of a `tensor.parallel_insert_slice`.
    pub fn of_insert(ir: &Ir, insert: tensor::ParallelInsertSlice) -> Self {
        Self::of_tensor(ir, insert.0, insert.dest(ir), true).expect("it takes a slice")
    }

    /// What `op` touches of a version of the tensor `root`, if it takes a slice or subscripts.
    pub(super) fn of_tensor(ir: &Ir, op: Op, root: Value, writes: bool) -> Option<Self> {
        let indices = (ir.cast(op).map(|op: tensor::Extract| op.indices(ir)))
            .or_else(|| ir.cast(op).filter(|_| writes).map(|op: tensor::Insert| op.indices(ir)));
        let inserts = ir.is::<tensor::InsertSlice>(op) || ir.is::<tensor::ParallelInsertSlice>(op);
        let spans = if let Some(indices) = indices {
            indices.iter().map(|&at| Some(Span::new(bounds::sum(ir, at), 1))).collect()
        } else if ir.is::<tensor::ExtractSlice>(op) || inserts && writes {
            let slice = shaped::Slice::of(ir, op);
            let of_dim = |dim: usize| slice.lists().map(|list| list[dim]);
            let dims = 0..ir.ty(root).rank();
            dims.map(|dim| Span::whole().seen_through(ir, of_dim(dim), false)).collect()
        } else {
            ir.cast::<vector::Transfer>(op).filter(|transfer| transfer.is_read(ir) != writes)?;
            spans(ir, op)?.0.into_iter().map(Some).collect()
        };
        let (memref, outside, is_exact, by_address) = (root, root, true, false);
        Some(Self { op, writes, memref, outside, root, spans, is_exact, by_address })
    }

    fn look_through_views(&mut self, ir: &Ir, scope: Op) {
        let strays = self.by_address;
        while let Definition::Result(view, position) = ir.definition(self.root) {
            let is_promise = ir.is::<memref::DistinctObjects>(view);
            if !(is_promise || position == 0 && ir.has(view, Traits::VIEW)) {
                break;
            }
            let source = ir.operands(view)[position as usize];
            let is_inside = ir.contains(scope, view);
            // Only what the loop itself names can be tested for it.
            if !is_inside && !strays && SelfOverlap::of(ir, source) == SelfOverlap::Testable {
                break;
            }
            if ir.is::<memref::SubView>(view) {
                let window = shaped::Window(view);
                let (slice, kept) = (window.slice(ir), window.kept_dims(ir));
                let is_steady = slice.strides.iter().all(|&by| ir.constant_int(by).is_some());
                if !is_inside && !is_steady {
                    break;
                }
                let span = |dim: usize| {
                    let inner = match kept.iter().position(|&at| at == dim) {
                        Some(at) => self.spans[at].clone()?,
                        None => Span::new(0.into(), 1),
                    };
                    inner.seen_through(ir, slice.lists().map(|list| list[dim]), strays)
                };
                self.spans = (0..ir.ty(source).rank()).map(span).collect();
            } else if !(is_promise || keeps_subscripts(ir, view)) {
                // A test of the source's addresses says nothing of a view that may leave them.
                if !is_inside || ir.is::<memref::ReinterpretCast>(view) {
                    break;
                }
                self.spans = vec![None; ir.ty(source).rank()];
            }
            self.root = source;
            // What runs off a view is kept apart from others only by what holds for its source.
            if is_inside || strays && !is_promise && self.outside == ir.result(view) {
                self.outside = source;
            }
        }
        self.by_address |= SelfOverlap::of(ir, self.root) == SelfOverlap::Possible;
        if ir.is_defined_in(self.root, scope) || !ir.ty(self.root).is_ranked() {
            self.spans.fill(None);
            self.is_exact = false;
        }
    }
}

fn keeps_subscripts(ir: &Ir, view: Op) -> bool {
    let (from, to) = (ir.ty(ir.operands(view)[0]), ir.ty(ir.result(view)));
    ir.is::<memref::AssumeAlignment>(view)
        || ir.is::<memref::Cast>(view) && from.is_ranked() && to.is_ranked()
}

/// Whether `op` moves a vector that, like an address, may run past the end of a row. The lanes of
/// a transfer, a gather and a scatter may not.
fn may_stray(ir: &Ir, op: Op, memref: Value, spans: &[Span]) -> bool {
    let leaves = |(dim, span): (usize, &Span)| {
        !span.is_point() && !span.lies_below(&Bounds::at(ir, op), &bounds::dim(ir, memref, dim))
    };
    (ir.is::<affine::MemoryOp>(op) || Block::of(ir, op).is_some())
        && spans.iter().enumerate().any(leaves)
}

/// An op of `vector` that moves a block of neighbouring addresses.
struct Block {
    base: Value,
    indices: Values,
    moved: Value,
    mask: Option<Value>,
}

impl Block {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let (base, indices, moved, mask) = match () {
            _ if let Some(op) = ir.cast::<vector::Load>(op) => {
                (op.base(ir), op.indices(ir), op.result(ir), None)
            }
            _ if let Some(op) = ir.cast::<vector::Store>(op) => {
                (op.base(ir), op.indices(ir), op.value_to_store(ir), None)
            }
            _ if let Some(op) = ir.cast::<vector::MaskedLoad>(op) => {
                (op.base(ir), op.indices(ir), op.result(ir), Some(op.mask(ir)))
            }
            _ if let Some(op) = ir.cast::<vector::MaskedStore>(op) => {
                (op.base(ir), op.indices(ir), op.value_to_store(ir), Some(op.mask(ir)))
            }
            _ if let Some(op) = ir.cast::<vector::ExpandLoad>(op) => {
                (op.base(ir), op.indices(ir), op.result(ir), Some(op.mask(ir)))
            }
            _ => {
                let op = ir.cast::<vector::CompressStore>(op)?;
                (op.base(ir), op.indices(ir), op.value_to_store(ir), Some(op.mask(ir)))
            }
        };
        Some(Self { base, indices, moved, mask })
    }
}

/// Ends each of `spans` where `mask` does. `None` unless the mask is a box.
fn end_with_mask<'a>(
    ir: &Ir,
    spans: impl Iterator<Item = &'a mut Span>,
    mask: Value,
) -> Option<()> {
    for (span, limit) in spans.zip(vector::mask_bounds(ir, mask)?) {
        span.counts.extend((limit != vector::WHOLE).then(|| bounds::sum(ir, limit)));
    }
    Some(())
}

/// What an op with subscripts touches of its operand, and whether it touches all of that.
fn spans(ir: &Ir, op: Op) -> Option<(Vec<Span>, bool)> {
    let sums = |indices: &[Value]| indices.iter().map(|&index| bounds::sum(ir, index)).collect();
    let block = |starts: Vec<Sum>, base: Value, moved: Value| {
        let is_block = ir.ty(moved).is_vector() && !ir.ty(base).element().is_vector();
        let lanes = if is_block { ir.ty(moved) } else { Type::INDEX };
        let map = AffineMap::minor_identity(starts.len(), lanes.rank());
        (map.results().len() == lanes.rank()).then(|| window(starts, &map, lanes))
    };
    if let Some(transfer) = ir.cast::<vector::Transfer>(op) {
        let (map, mask) = (transfer.permutation_map(ir), transfer.mask(ir));
        let mut spans = window(sums(&transfer.indices(ir)), &map, transfer.vector_type(ir));
        let masked = spans.iter_mut().enumerate().filter(|it| map.position_of(it.0).is_some());
        let is_exact = mask.is_none_or(|it| end_with_mask(ir, masked.map(|it| it.1), it).is_some());
        return Some((spans, is_exact));
    }
    if let Some(access) = ir.cast::<affine::MemoryOp>(op) {
        let moved = *ir.results(op).first().unwrap_or(&ir.operands(op)[0]);
        let starts = bounds::of_map(ir, &access.subscripts(ir));
        return Some((block(starts, access.memref(ir), moved)?, true));
    }
    if let Some(access) = ir.cast::<ElementAccess>(op) {
        let starts = bounds::of_map(ir, &access.place(ir).1);
        return Some((starts.into_iter().map(|start| Span::new(start, 1)).collect(), true));
    }
    let Some(Block { base, indices, moved, mask }) = Block::of(ir, op) else {
        return Some((strided_lanes(ir, op)?, false));
    };
    let mut spans = block(sums(&indices), base, moved)?;
    if let Some(mask) = mask.filter(|&mask| ir.ty(mask).rank() == 1) {
        end_with_mask(ir, spans.last_mut().into_iter(), mask);
    }
    Some((spans, mask.is_none()))
}

/// The block of a vector whose dims run along the results of `map`.
fn window(starts: Vec<Sum>, map: &AffineMap, ty: Type) -> Vec<Span> {
    let extents = vector::extents(ty);
    let span = |(dim, start)| match map.position_of(dim).map(|at| extents[at]) {
        Some(lanes) if lanes.scalable => Span::new(start, Sum::atom(Term::Vscale) * lanes.size),
        Some(lanes) => Span::new(start, lanes.size),
        None => Span::new(start, 1),
    };
    starts.into_iter().enumerate().map(span).collect()
}

/// The elements of a gather or scatter whose lanes are evenly spaced within one row.
fn strided_lanes(ir: &Ir, op: Op) -> Option<Vec<Span>> {
    let (base, starts, offsets, mask) = match ir.cast::<vector::Gather>(op) {
        Some(op) => (op.base(ir), op.offsets(ir), op.indices(ir), op.mask(ir)),
        None => {
            let op = ir.cast::<vector::Scatter>(op)?;
            (op.base(ir), op.offsets(ir), op.indices(ir), op.mask(ir))
        }
    };
    let (&[lanes @ (2..)], false) = (ir.ty(offsets).shape(), ir.ty(offsets).is_scalable()) else {
        return None;
    };
    let offsets = ir.constant(offsets)?;
    let offset = |lane: i64| offsets.as_dense()?.element(lane as usize).as_int();
    let stride = offset(1)?;
    (0..lanes).all(|lane| offset(lane) == Some(lane.wrapping_mul(stride))).then_some(())?;

    let mut spans: Vec<Span> = starts.iter().map(|&at| Span::new(bounds::sum(ir, at), 1)).collect();
    let (row, others) = spans.split_last_mut()?;
    (row.counts, row.stride) = (vec![lanes.into()], stride);
    end_with_mask(ir, std::iter::once(&mut *row), mask);
    let stays_in_row = || row.lies_below(&Bounds::at(ir, op), &bounds::dim(ir, base, others.len()));
    (others.is_empty() || stays_in_row()).then_some(spans)
}
