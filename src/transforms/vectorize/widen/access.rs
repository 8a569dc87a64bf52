//! Loads and stores. Subscripts that step through a block are one transfer; otherwise they are a
//! static pattern, a transfer for each row, or a gather.

use super::index::Index;
use super::{Dims, Wide, Widener};
use crate::analysis::dependence::ElementAccess;
use crate::diagnostic::Result;
use crate::dialects::affine::AppliedMap;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector::{self, Window};
use crate::dialects::{scf, shaped, tensor, ub};
use crate::ir::{AffineExpr, AffineMap, Builder, Ir, Mixeds, Op, Type, Value, Values};

/// The most contiguous rows that are read one by one in place of a gather.
const MOST_ROWS: usize = 256;
/// The most single elements that are, where each is then broadcast along a row.
const MOST_ELEMENTS: usize = 16;
/// The most pieces that one load is made of.
const MOST_PIECES: usize = 9;
/// Rows of this many lanes are read as they are, even if a pattern would cover several.
pub(super) const LONG_ROW: i64 = 8;

/// Subscripts, split into the loops that step through a dim one element at a time and the rest.
pub struct Rows {
    /// Each such dim of the source, with its loop.
    runs: Vec<(usize, usize)>,
    /// The subscripts in lane 0 of those loops.
    starts: Vec<AffineExpr>,
}

impl Rows {
    /// The loops of the runs, in the order of the source's dims.
    pub fn dims(&self) -> Dims {
        self.runs.iter().map(|&(_, dim)| dim).collect()
    }
}

/// Reads `window` in a `vector.mask`. The lanes that are off are undefined.
pub fn masked_read(b: &mut Builder, window: &Window, mask: Option<Value>) -> Value {
    let padding = ub::poison(b, window.ty.element());
    let read = window.read(b, padding);
    let read = vector::masked(b, read, mask);
    b.result(read)
}

impl Widener<'_> {
    /// Converts `op` if it loads or stores one scalar, and gives its results.
    pub(super) fn access(&mut self, b: &mut Builder, op: Op) -> Result<Option<Vec<Wide>>> {
        let (source, subscripts) =
            match (b.cast::<tensor::Extract>(op), b.cast::<ElementAccess>(op)) {
                (Some(extract), _) => {
                    let indices = extract.indices(b);
                    (
                        extract.tensor(b),
                        AppliedMap::new(AffineMap::identity(indices.len()), &indices),
                    )
                }
                (_, Some(access)) => access.place(b),
                _ => return Ok(None),
            };
        let source = self.wide(source).value;
        if let Some(stored) = b.cast::<ElementAccess>(op).and_then(|access| access.stored(b)) {
            let sums = subscripts.exprs(|operand| self.subscript(b, operand));
            let sums: Vec<_> = sums.iter().map(|sum| self.simplified(b, sum)).collect();
            self.store(b, op, source, &sums, self.wide(stored))?;
            return Ok(Some(vec![]));
        }
        let mut indices = self.indices_of(b, &subscripts);
        if self.assumed.is_some() {
            return self.read_ahead(b, op, source, &indices).map(|loaded| Some(vec![loaded]));
        }
        let mut pieces = 1;
        for index in indices.iter_mut().rev() {
            let Index::Choice(choice) = &*index else { continue };
            // Pieces pay along the long dim. Across it, each row has an index of its own anyway.
            let is_along = self.longest_dim().is_some_and(|dim| choice.0.dims.contains(&dim));
            if is_along && pieces * index.pieces().len() <= MOST_PIECES {
                pieces *= index.pieces().len();
            } else {
                let value = self.value_of(b, index);
                *index = Index::Sum(self.symbol(b, value));
            }
        }
        let loaded = self.read_pieces(b, source, &indices);
        b.defining_op(loaded.value).inspect(|&heir| self.forward(b, op, heir));
        Ok(Some(vec![loaded]))
    }

    /// Reads in all lanes, whatever the predicate, and assumes that they are in bounds.
    fn read_ahead(
        &mut self,
        b: &mut Builder,
        op: Op,
        source: Value,
        indices: &[Index],
    ) -> Result<Wide> {
        let mut sums = vec![];
        for (dim, index) in indices.iter().enumerate() {
            let parts = if let Index::Sum(sum) = index { self.separated(sum) } else { None };
            let Some(((least, most), parts)) =
                parts.and_then(|it| Some((self.span(&it.lanes)?, it)))
            else {
                return Err(b.error(
                    op,
                    "this load cannot be shown to stay in bounds past the loop's exit",
                ));
            };
            let size = shaped::dim(b, source, dim);
            let room = self.uniform_symbol(b, size) - parts.uniform.clone() - (most + 1);
            self.assumed.get_or_insert_default().extend([parts.uniform.clone() + least, room]);
            sums.push(parts.uniform + parts.lanes);
        }
        let predicate = self.predicate.take();
        let loaded = self.read_elements(b, source, &sums);
        self.predicate = predicate;
        Ok(loaded)
    }

    /// The loop with the most lanes, and of several the innermost.
    fn longest_dim(&self) -> Option<usize> {
        self.tile.wide(&self.layout).into_iter().max_by_key(|&dim| self.tile.axes[dim].extent.size)
    }

    /// Reads each piece of `indices` for the lanes that take it.
    fn read_pieces(&mut self, b: &mut Builder, source: Value, indices: &[Index]) -> Wide {
        let choices = indices.iter().enumerate().find_map(|(at, index)| match index {
            Index::Choice(choice) => Some((at, choice)),
            Index::Sum(_) => None,
        });
        let Some((at, choice)) = choices else {
            let sums: Vec<_> = indices.iter().flat_map(Index::pieces).cloned().collect();
            return self.read_elements(b, source, &sums);
        };
        let (mask, others) = (choice.0.clone(), self.negated(b, &choice.0));
        let [yes, no] = [(&mask, &choice.1), (&others, &choice.2)].map(|(taken, piece)| {
            let mut indices = indices.to_vec();
            indices[at] = piece.clone();
            self.under(b, taken, |this, b| this.read_pieces(b, source, &indices))
        });
        self.apply(b, arith::Select::DEF, &[mask, yes, no])
    }

    pub fn read_elements(
        &mut self,
        b: &mut Builder,
        source: Value,
        subscripts: &[AffineExpr],
    ) -> Wide {
        if let Some((whole, subscripts)) = self.in_whole(b, source, subscripts) {
            return self.read_elements(b, whole, &subscripts);
        }
        let rows = self.rows(subscripts);
        if let Some(pattern) = self.pattern(b, source, subscripts, &rows)
            && let Some(read) = self.read_pattern(b, &pattern)
        {
            return read;
        }
        let outer = self.varying_dims(&rows.starts);
        if outer.is_empty() && rows.runs.is_empty() {
            return self.read_one(b, source, &rows);
        }
        if outer.is_empty() {
            let window = self.window(b, source, &rows);
            return self.read_window(b, &window, rows.dims());
        }
        let limit = match self.tile.wide(&self.layout).last() {
            _ if self.predicate.is_some() => 0,
            _ if self.row_length(&rows) > 1 => MOST_ROWS,
            Some(dim) if !outer.contains(dim) && !rows.dims().contains(dim) => MOST_ELEMENTS,
            _ => 0,
        };
        match self.tile.positions(&outer, limit) {
            Some(positions) => self.load_rows(b, source, &rows, &outer, &positions),
            None => self.gather(b, source, subscripts),
        }
    }

    /// What a [`gapped_slice`] is a slice of, and the subscripts there, in which the gaps show as a
    /// pattern.
    fn in_whole(
        &mut self,
        ir: &Ir,
        source: Value,
        subscripts: &[AffineExpr],
    ) -> Option<(Value, Vec<AffineExpr>)> {
        let window = gapped_slice(ir, source).filter(|_| self.longest_dim().is_some())?;
        let slice = window.slice(ir);
        let mut whole: Vec<AffineExpr> =
            slice.offsets.iter().map(|&offset| self.uniform_symbol(ir, offset)).collect();
        for (dim, subscript) in window.kept_dims(ir).into_iter().zip(subscripts) {
            whole[dim] = (whole[dim].clone()
                + subscript.clone() * slice.strides[dim].as_static()?)
            .simplified();
        }
        Some((window.source(ir), whole))
    }

    /// Whether subscripts with these `rows` are better off as a pattern, if they are one.
    pub(super) fn wants_pattern(
        &self,
        source: Type,
        subscripts: &[AffineExpr],
        rows: &Rows,
    ) -> bool {
        let (varying, length) = (self.varying_dims(subscripts), self.row_length(rows));
        let has_gaps = source.shape().last().is_some_and(|&row| length < row && row <= LONG_ROW);
        let is_block = self.varying_dims(&rows.starts).is_empty() && !has_gaps;
        let along = [self.longest_dim(), self.tile.wide(&self.layout).pop()];
        // Rows of a few lanes are packed side by side, each with an element of its own.
        let is_packed = along[1].is_some_and(|dim| {
            self.tile.axes[dim].extent.size <= LONG_ROW && self.tile.wide(&self.layout).len() > 1
        });
        is_packed && length == 1 && !varying.is_empty()
            || along.into_iter().flatten().any(|dim| {
                let is_longer = self.tile.axes[dim].extent.size > length;
                varying.contains(&dim)
                    && (length == 1 || !is_block && length < LONG_ROW && is_longer)
            })
    }

    pub fn rows(&self, subscripts: &[AffineExpr]) -> Rows {
        let sums: Vec<_> = subscripts.iter().map(AffineExpr::linear).collect();
        let uses = |dim| {
            let atoms = sums.iter().flat_map(|sum| sum.terms());
            atoms.filter(|(atom, _)| self.varies(atom, dim)).count()
        };
        let mut rows = Rows { runs: vec![], starts: vec![] };
        for (at, sum) in sums.iter().enumerate() {
            let steps =
                sum.terms().iter().filter(|term| term.1 == 1).filter_map(|term| term.0.as_dim());
            let longest = |&dim: &usize| (!self.tile.is_unit(dim), self.tile.axes[dim].extent.size);
            let run = steps.rev().filter(|&dim| uses(dim) == 1).max_by_key(longest);
            rows.runs.extend(run.map(|dim| (at, dim)));
            let lane = run.map_or(0.into(), AffineExpr::Dim);
            rows.starts.push((&(sum.clone() - lane.linear())).into());
        }
        rows
    }

    /// Whether `rows` are one block, with an element of its own for each lane of `dims`.
    pub(super) fn is_block_over(&self, rows: &Rows, dims: &[usize]) -> bool {
        self.varying_dims(&rows.starts).is_empty()
            && !rows.runs.is_empty()
            && dims.iter().all(|dim| rows.dims().contains(dim))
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
        rows.starts.iter().map(|start| self.at(b, start, &position)).collect()
    }

    /// Reads `window`, whose vector runs over `dims`.
    pub fn read_window(&self, b: &mut Builder, window: &Window, dims: Dims) -> Wide {
        let mask = self.live(b, &dims);
        let value = self.read_under(b, window, mask);
        Wide { value: if dims.is_empty() { vector::extract(b, value, &[]) } else { value }, dims }
    }

    pub(super) fn read_under(
        &self,
        b: &mut Builder,
        window: &Window,
        mask: Option<Value>,
    ) -> Value {
        if self.front.wraps_masks() {
            return masked_read(b, window, mask);
        }
        let padding = self.filler(b, window.ty.element());
        Window { mask, ..window.clone() }.read(b, padding).vector(b)
    }

    /// What an access gives in lanes that are off.
    pub(super) fn filler(&self, b: &mut Builder, ty: Type) -> Value {
        if self.front.wraps_masks() { ub::poison(b, ty) } else { arith::zero(b, ty) }
    }

    /// Reads the one element that all lanes name, if any of them is on.
    fn read_one(&self, b: &mut Builder, source: Value, rows: &Rows) -> Wide {
        let (indices, ty) = (self.starts_at(b, rows, |_| 0), b.ty(source).element());
        let load =
            |b: &mut Builder| -> Values { [shaped::read_element(b, source, &indices)][..].into() };
        let Some(is_wanted) = self.live(b, &[]) else { return Wide::uniform(load(b)[0]) };
        // Not poison: the element may be the subscript of an access that is off.
        let zero = arith::zero(b, ty);
        let guarded = scf::If::create(b, is_wanted, &[ty], load, |_| [zero][..].into());
        Wide::uniform(b.result(guarded))
    }

    /// About how many lanes run along the source's last dim; 1 unless several do.
    fn row_length(&self, rows: &Rows) -> i64 {
        let last = rows.runs.last().filter(|run| run.0 + 1 == rows.starts.len());
        last.map_or(1, |&(_, dim)| {
            let extent = self.tile.axes[dim].extent;
            extent.size + i64::from(extent.scalable)
        })
    }

    /// Writes rows that start at different columns, as those of a skewed tile do, one by one.
    pub(super) fn store_rows(
        &self,
        b: &mut Builder,
        target: Value,
        rows: &Rows,
        stored: &Wide,
    ) -> Option<Op> {
        let outer = self.varying_dims(&rows.starts);
        let dims: Dims = outer.iter().copied().chain(rows.dims()).collect();
        let suits = self.predicate.is_none()
            && self.row_length(rows) > 1
            && outer.iter().all(|&dim| !self.tile.is_partial(dim) && !rows.dims().contains(&dim))
            && self.layout.iter().all(|dim| dims.contains(dim));
        let positions = self.tile.positions(&outer, MOST_ROWS).filter(|_| suits)?;
        let (mask, stored) = (self.live(b, &rows.dims()), self.tile.arrange(b, stored, &dims));
        let mut last = None;
        for position in positions {
            let lane = |dim| outer.iter().position(|&d| d == dim).map_or(0, |at| position[at]);
            let indices = self.starts_at(b, rows, lane);
            let position: Mixeds = position.iter().map(|&at| at.into()).collect();
            let row = vector::extract(b, stored, &position);
            last =
                Some(Window { mask, ..self.window_at(b, target, rows, indices) }.write(b, row).0);
        }
        last
    }

    /// Reads one row for each of the `positions` in the loops `outer`.
    fn load_rows(
        &self,
        b: &mut Builder,
        source: Value,
        rows: &Rows,
        outer: &[usize],
        positions: &[Vec<i64>],
    ) -> Wide {
        let row = |b: &mut Builder, indices: Values| match rows.runs.is_empty() {
            true => Wide::uniform(shaped::read_element(b, source, &indices)),
            false => {
                let window = self.window_at(b, source, rows, indices);
                self.read_window(b, &window, rows.dims())
            }
        };
        let first = self.starts_at(b, rows, |_| 0);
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
                        if outer.iter().any(|&dim| self.varies(start, dim)) {
                            *index = b.value(arith::Select::DEF, &[on, *index, safe]);
                        }
                    }
                }
            }
            let part = row(b, indices).value;
            let position: Mixeds = position.iter().map(|&at| at.into()).collect();
            value = vector::insert(b, part, value, &position);
        }
        Wide { value, dims }
    }
}

/// The slice that `source` is, if its rows have gaps or it is a slice of such a one.
pub fn gapped_slice(ir: &Ir, source: Value) -> Option<shaped::Window> {
    let mut chain = std::iter::successors(ir.defined_by::<shaped::Window>(source), |it| {
        ir.defined_by(it.source(ir))
    });
    let has_gaps = |window: shaped::Window| {
        let (slice, row) = (window.slice(ir), ir.ty(window.source(ir)).shape().last().copied());
        let is_part_of_pixel = row.is_some_and(|row| {
            (2..=LONG_ROW).contains(&row)
                && slice.sizes.last().and_then(|it| it.as_static()).is_some_and(|size| size < row)
        });
        // Pixels that are skipped leave gaps as well.
        let dims = if row.is_some_and(|row| (1..=LONG_ROW).contains(&row)) { 2 } else { 1 };
        let mut strides = slice.strides.iter().rev().take(dims);
        is_part_of_pixel || strides.any(|it| it.as_static().is_some_and(|it| it != 1))
    };
    chain.clone().next().filter(|_| chain.any(has_gaps))
}
