//! Reading the elements that a list of subscripts names: by one load, one transfer, a transfer for
//! each row, or a gather.

use super::body::Body;
use super::tile::{Dims, Lanes};
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector::{self, Deinterleave, Gather, WHOLE, Window};
use crate::dialects::{affine, scf, shaped, ub};
use crate::ir::{AffineExpr, AffineMap, AffineOp, Builder, Mixed, Mixeds, Type, Value, Values};

/// The most contiguous rows that are read one by one in place of a gather.
const MOST_ROWS: usize = 256;
/// The most single elements that are, where each is then broadcast along a row.
const MOST_ELEMENTS: usize = 16;

/// The strides at which reading a whole row and dropping lanes beats a gather.
const DEINTERLEAVED: [i64; 2] = [2, 4];

/// Subscripts, split into the loops that step through a dim one element at a time and the rest.
pub(super) struct Rows {
    /// Each such dim of the source, with its loop.
    runs: Vec<(usize, usize)>,
    /// The subscripts in lane 0 of those loops.
    starts: Vec<AffineExpr>,
    /// The elements from one lane to the next in the last run: 1, or one of [`DEINTERLEAVED`].
    spacing: i64,
}

impl Rows {
    /// The loops of the runs, in the order of the source's dims.
    pub fn dims(&self) -> Dims {
        self.runs.iter().map(|&(_, dim)| dim).collect()
    }
}

/// Reads `window` under `mask`. The lanes that are off are undefined.
pub(super) fn masked_read(b: &mut Builder, window: &Window, mask: Option<Value>) -> Value {
    let padding = ub::poison(b, window.ty.element());
    let read = window.read(b, padding);
    let read = vector::masked(b, read, mask);
    b.result(read)
}

impl Body<'_> {
    pub fn rows(&self, subscripts: &[AffineExpr]) -> Rows {
        self.spaced_rows(subscripts, 1)
    }

    /// The rows whose lanes are `spacing` elements apart in the last dim.
    fn spaced_rows(&self, subscripts: &[AffineExpr], spacing: i64) -> Rows {
        let sums: Vec<_> = subscripts.iter().map(AffineExpr::linear).collect();
        let uses = |dim| {
            let atoms = sums.iter().flat_map(|sum| sum.terms());
            atoms.filter(|(atom, _)| self.subscripts.varies(atom, dim)).count()
        };
        let mut rows = Rows { runs: vec![], starts: vec![], spacing };
        for (at, sum) in sums.iter().enumerate() {
            let step = if at + 1 == sums.len() { spacing } else { 1 };
            let steps =
                sum.terms().iter().filter(|term| term.1 == step).filter_map(|term| term.0.as_dim());
            let longest = |&dim: &usize| (!self.tile.is_unit(dim), self.tile.axes[dim].extent.size);
            let run = steps.rev().filter(|&dim| uses(dim) == 1).max_by_key(longest);
            rows.runs.extend(run.map(|dim| (at, dim)));
            let lane = run.map_or(0.into(), AffineExpr::Dim);
            rows.starts.push((&(sum.clone() - lane.linear() * step)).into());
        }
        rows
    }

    /// The window of `base` over the runs of `rows`, whose starts are the same in every lane.
    pub fn window(&self, b: &mut Builder, base: Value, rows: &Rows) -> Window {
        let indices = self.starts_at(b, rows, |_| 0);
        self.window_at(b, base, rows, indices)
    }

    fn window_at(&self, b: &Builder, base: Value, rows: &Rows, indices: Values) -> Window {
        let map = AffineMap::of_dims(indices.len(), rows.runs.iter().map(|&(at, _)| at));
        let ty = vector::type_of(&self.tile.shape(&rows.dims()), b.ty(base).element());
        Window {
            base,
            indices,
            map,
            in_bounds: smallvec::smallvec![true; ty.rank()],
            mask: None,
            ty,
        }
    }

    fn starts_at(&self, b: &mut Builder, rows: &Rows, position: impl Fn(usize) -> i64) -> Values {
        rows.starts.iter().map(|start| self.subscripts.at(b, start, &position)).collect()
    }

    /// Reads `window`, whose vector runs over `dims`.
    pub fn read(&self, b: &mut Builder, window: &Window, dims: Dims) -> Lanes {
        let mask = self.tile.mask(b, &dims);
        let value = masked_read(b, window, mask);
        Lanes { value: if dims.is_empty() { vector::extract(b, value, &[]) } else { value }, dims }
    }

    /// Reads a window `spacing` times as long in its last dim, and keeps every `spacing`th lane.
    fn read_spaced(&self, b: &mut Builder, window: Window, dims: Dims, spacing: i64) -> Lanes {
        let (mut shape, last) = (self.tile.shape(&dims), dims.len() - 1);
        let mut bounds: Mixeds = dims.iter().map(|&dim| self.tile.axes[dim].active).collect();
        let lanes = if bounds[last] == WHOLE { shape[last].lanes(b) } else { bounds[last] };
        bounds[last] = affine::apply(b, (AffineExpr::Dim(0) - 1) * spacing + 1, &[lanes]);
        shape[last].size *= spacing;
        let window = Window { ty: vector::type_of(&shape, window.ty.element()), ..window };
        let mask = vector::create_mask(b, &bounds, window.mask_type());
        let mut value = masked_read(b, &window, Some(mask));
        for _ in 0..spacing.ilog2() {
            value = Deinterleave::build(b, value).res1(b);
        }
        Lanes { value, dims }
    }

    /// About how many lanes run along the source's last dim; 1 unless several do.
    fn row_length(&self, rows: &Rows) -> i64 {
        let last = rows.runs.last().filter(|run| run.0 + 1 == rows.starts.len());
        last.map_or(1, |&(_, dim)| {
            let extent = self.tile.axes[dim].extent;
            extent.size + i64::from(extent.scalable)
        })
    }

    /// Like [`load`](Self::load), for an operand, which may be the input of a strided window.
    pub fn load_operand(
        &mut self,
        b: &mut Builder,
        source: Value,
        subscripts: &[AffineExpr],
    ) -> Lanes {
        let mut best = self.rows(subscripts);
        // In a memref, another thread may be writing the elements in between.
        for spacing in DEINTERLEAVED.into_iter().filter(|_| b.ty(source).is_tensor()) {
            let rows = self.spaced_rows(subscripts, spacing);
            if self.row_length(&rows) > self.row_length(&best) {
                best = rows;
            }
        }
        self.rows_or_gather(b, source, subscripts, &best)
    }

    pub fn load(&mut self, b: &mut Builder, source: Value, subscripts: &[AffineExpr]) -> Lanes {
        match self.predicate {
            Some(_) => self.gather(b, source, subscripts),
            None => self.rows_or_gather(b, source, subscripts, &self.rows(subscripts)),
        }
    }

    fn rows_or_gather(
        &mut self,
        b: &mut Builder,
        source: Value,
        subscripts: &[AffineExpr],
        rows: &Rows,
    ) -> Lanes {
        let outer = self.subscripts.varying_dims(&rows.starts, self.layout);
        let innermost = self.layout.iter().rfind(|&&dim| !self.tile.is_unit(dim));
        let limit = match innermost {
            _ if self.row_length(rows) > 1 => MOST_ROWS,
            Some(dim) if !outer.contains(dim) && !rows.dims().contains(dim) => MOST_ELEMENTS,
            _ => 1,
        };
        match self.tile.positions(&outer, limit) {
            Some(positions) => self.load_rows(b, source, rows, &outer, &positions),
            None => self.gather(b, source, subscripts),
        }
    }

    /// Reads one row for each of the `positions` in the loops `outer`.
    fn load_rows(
        &self,
        b: &mut Builder,
        source: Value,
        rows: &Rows,
        outer: &[usize],
        positions: &[Vec<i64>],
    ) -> Lanes {
        let row = |b: &mut Builder, indices: Values| match rows.runs.is_empty() {
            true => Lanes::uniform(shaped::read_element(b, source, &indices)),
            false => {
                let window = self.window_at(b, source, rows, indices);
                match rows.spacing {
                    1 => self.read(b, &window, rows.dims()),
                    spacing => self.read_spaced(b, window, rows.dims(), spacing),
                }
            }
        };
        let first = self.starts_at(b, rows, |_| 0);
        if outer.is_empty() {
            return row(b, first);
        }
        let dims: Dims = outer.iter().copied().chain(rows.dims()).collect();
        let ty = self.tile.ty(&dims, b.ty(source).element());
        let mut value = ub::poison(b, ty);
        for position in positions {
            let lane = |dim| outer.iter().position(|&d| d == dim).map_or(0, |at| position[at]);
            let mut indices = self.starts_at(b, rows, lane);
            // A row that is off may lie anywhere, so it reads the first row, which is on.
            for (&dim, &at) in outer.iter().zip(position) {
                if at > 0 && self.tile.is_partial(dim) {
                    let on = arith::compare(b, at, CmpIPredicate::Slt, self.tile.axes[dim].active);
                    for ((index, &safe), start) in indices.iter_mut().zip(&first).zip(&rows.starts)
                    {
                        if outer.iter().any(|&dim| self.subscripts.varies(start, dim)) {
                            *index = b.value(arith::Select::DEF, &[on, *index, safe]);
                        }
                    }
                }
            }
            let part = row(b, indices).value;
            let position: Mixeds = position.iter().map(|&at| at.into()).collect();
            value = vector::insert(b, part, value, &position);
        }
        Lanes { value, dims }
    }

    fn gather(&mut self, b: &mut Builder, source: Value, subscripts: &[AffineExpr]) -> Lanes {
        let varying = self.subscripts.varying_dims(subscripts, self.layout);
        let dims =
            self.joined([&varying].into_iter().chain(self.predicate.iter().map(|p| &p.dims)));
        let (base, offset, index_type) = self.flatten(b, source, subscripts);
        let ty = self.tile.ty(&dims, b.ty(source).element());
        let undefined = ub::poison(b, ty);
        let own = match self.predicate {
            Some(_) => self.live(b, &dims),
            None => None,
        };
        if let Some(condition) = own.filter(|_| dims.is_empty()) {
            let load = |b: &mut Builder| [shaped::read_element(b, source, &base)][..].into();
            let guarded = scf::If::create(b, condition, &[ty], load, |_| [undefined][..].into());
            return Lanes::uniform(b.result(guarded));
        }
        let indices = self.subscripts.over(b, &offset, &dims, index_type);
        let outer = if own.is_none() { self.tile.mask(b, &dims) } else { None };
        let own = own.unwrap_or_else(|| arith::int(b, 1, ty.with_element(Type::I1)));
        let gather = Gather::build(b, source, &base, indices, own, undefined);
        let gather = vector::masked(b, gather, outer);
        Lanes { value: b.result(gather), dims }
    }

    /// Splits subscripts into the indices of a base element and each lane's row-major distance from
    /// it, with the narrowest type that is sure to hold that distance.
    fn flatten(
        &mut self,
        b: &mut Builder,
        source: Value,
        subscripts: &[AffineExpr],
    ) -> (Values, AffineExpr, Type) {
        let varies = |expr| {
            !self.subscripts.varying_dims(std::slice::from_ref(expr), self.layout).is_empty()
        };
        let varying: Vec<bool> = subscripts.iter().map(varies).collect();
        let (mut base, mut offset) = (Values::new(), AffineExpr::Const(0));
        // The number of elements that the dims after the current one span.
        let (mut span, mut reach) = (Mixed::Static(1), Some(1));
        for (at, subscript) in subscripts.iter().enumerate().rev() {
            let fixed = if varying[at] { &AffineExpr::Const(0) } else { subscript };
            base.insert(0, self.subscripts.at(b, fixed, |_| 0));
            if varying[at] {
                offset = subscript.clone() * self.subscripts.uniform(b, span) + offset;
            }
            let size = shaped::dim(b, source, at);
            span = match (span, size) {
                (Mixed::Static(1), _) => size,
                (Mixed::Static(span), Mixed::Static(size)) => span.saturating_mul(size).into(),
                _ => {
                    let factors = arith::values_of(b, &[span, size]);
                    b.value(&arith::MULI, &factors).into()
                }
            };
            if varying[at] {
                reach = span.as_static();
            }
        }
        // Sums and products may wrap on the way, as long as the end result fits.
        let divides = offset.any(&mut |part| {
            matches!(part, AffineExpr::Binary(op, _) if !matches!(op, AffineOp::Add | AffineOp::Mul))
        });
        let small = !divides && reach.is_some_and(|reach| reach <= i32::MAX.into());
        let narrow = small || self.subscripts.is_narrow(b, &offset);
        (base, offset, if narrow { Type::I32 } else { Type::INDEX })
    }
}
