//! Ops that only move lanes around.

use super::grid::{Coords, Grid, Layout, positions, shape_of};
use super::{Converted, Splitter};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector;
use crate::ir::{Builder, Dense, Mixed, Op, Type, Value};

/// One place that an op with run-time positions may mean, and the condition under which it does.
type Candidate = (Coords, Option<Value>);

fn coords(values: &[i64]) -> Coords {
    values.iter().map(|&value| value as usize).collect()
}

impl Splitter<'_> {
    pub(super) fn moves(&mut self, b: &mut Builder, op: Op) -> Converted {
        let Some(&result) = b.results(op).first() else { return Ok(None) };
        let (ty, shape) = (b.ty(result), shape_of(b.ty(result)));
        let lanes = if let Some(op) = b.cast::<vector::Broadcast>(op) {
            self.get(b, op.source(b)).broadcast(&shape)
        } else if let Some(op) = b.cast::<vector::Transpose>(op) {
            self.get(b, op.vector(b)).permuted(&op.order(b))
        } else if let Some(op) = b.cast::<vector::ShapeCast>(op) {
            if lanes_around_scalable(ty) != lanes_around_scalable(b.ty(op.source(b))) {
                return Err(self.not_scalable(b));
            }
            self.get(b, op.source(b)).reshaped(&shape)
        } else if let Some(op) = b.cast::<vector::FromElements>(op) {
            Grid::new(&shape, op.elements(b).iter().map(|&scalar| self.get(b, scalar).get(&[])))
        } else if let Some(op) = b.cast::<vector::ToElements>(op) {
            let source = self.get(b, op.source(b));
            return Ok(Some(source.iter().map(|lane| Grid::splat(lane, &[])).collect()));
        } else if let Some(op) = b.cast::<vector::ExtractStridedSlice>(op) {
            self.get(b, op.source(b)).block(&coords(&op.offsets(b)), &shape)
        } else if let Some(op) = b.cast::<vector::InsertStridedSlice>(op) {
            let part = self.get(b, op.value_to_store(b));
            self.get(b, op.dest(b)).with_block(&coords(&op.offsets(b)), &part)
        } else if let Some(op) = b.cast::<vector::Extract>(op) {
            self.extract(b, op)?
        } else if let Some(op) = b.cast::<vector::Insert>(op) {
            self.insert(b, op)?
        } else if let Some(op) = b.cast::<vector::ExtractMap>(op) {
            let candidates = blocks_by_id(b, &op.ids(b), ty, b.ty(op.vector(b)));
            self.take(b, op.vector(b), &candidates, ty)?
        } else if let Some(op) = b.cast::<vector::InsertMap>(op) {
            let candidates = blocks_by_id(b, &op.ids(b), b.ty(op.vector(b)), ty);
            self.put(b, op.vector(b), op.dest(b), &candidates)?
        } else if let Some(op) = b.cast::<vector::BitCast>(op) {
            self.bitcast(b, op)?
        } else if ty.is_scalable() {
            // What is left mixes the lanes of rows, which only LLVM can do for any length.
            return Ok(None);
        } else if let Some(op) = b.cast::<vector::Shuffle>(op) {
            let (mask, mut rows) = (op.mask(b), vec![]);
            rows.extend(self.get(b, op.v1(b)).iter().chain(self.get(b, op.v2(b)).iter()));
            let row: usize = shape[1..].iter().product();
            let lane = |pick: i64, at: usize| rows[usize::try_from(pick).ok()? * row + at];
            Grid::new(
                &shape,
                mask.iter()
                    .flat_map(|&pick| (0..row).map(move |at| (pick, at)))
                    .map(|(pick, at)| lane(pick, at)),
            )
        } else if let Some(op) = b.cast::<vector::Interleave>(op) {
            let (left, right) = (self.get(b, op.lhs(b)), self.get(b, op.rhs(b)));
            Grid::new(&shape, left.iter().zip(right.iter()).flat_map(<[_; 2]>::from))
        } else if let Some(op) = b.cast::<vector::Deinterleave>(op) {
            let source = self.get(b, op.source(b));
            let half = |parity| Grid::new(&shape, source.iter().skip(parity).step_by(2));
            return Ok(Some(vec![half(0), half(1)]));
        } else if b.is::<vector::Step>(op) {
            Grid::of(arith::constant(b, Dense::from_bits(ty, 0..shape[0] as u128).into()), &shape)
        } else {
            return Ok(None);
        };
        Ok(Some(vec![lanes]))
    }

    /// The layout with one piece for each row of `ty`.
    fn by_rows(ty: Type) -> Layout {
        let (shape, dim) = (shape_of(ty), ty.rank().saturating_sub(1));
        let scalable = ty.scalable_dims().last() == Some(&true);
        Layout { width: shape.last().copied().unwrap_or(1), shape, dim, scalable }
    }

    /// The one lane of `row` is picked by an op of its own if the position is a run-time value, or
    /// lies in a part of a scalable row that the grid does not show.
    fn splits_off_lane(position: &[Mixed], whole: Type) -> bool {
        position.len() == whole.rank()
            && position.last().is_some_and(|last| last.as_static().is_none() || whole.is_scalable())
    }

    fn extract(&mut self, b: &mut Builder, op: vector::Extract) -> Result<Grid> {
        let (source, mut position) = (op.source(b), op.position(b));
        let (whole, ty) = (b.ty(source), b.ty(op.result(b)));
        let lane = Self::splits_off_lane(&position, whole).then(|| position.pop()).flatten();
        let candidates = self.blocks_by_position(b, &position, whole)?;
        let Some(lane) = lane else { return self.take(b, source, &candidates, ty) };
        let row_type = row_type(whole);
        let row = self.take(b, source, &candidates, row_type)?;
        let row = self.build(b, row.iter().collect(), row_type)?;
        Ok(Grid::of(vector::extract(b, row, &[lane]), &[]))
    }

    fn insert(&mut self, b: &mut Builder, op: vector::Insert) -> Result<Grid> {
        let (mut part, dest, mut position) = (op.value_to_store(b), op.dest(b), op.position(b));
        let whole = b.ty(dest);
        let lane = Self::splits_off_lane(&position, whole).then(|| position.pop()).flatten();
        let candidates = self.blocks_by_position(b, &position, whole)?;
        if let Some(lane) = lane {
            let row = self.take(b, dest, &candidates, row_type(whole))?;
            let row = self.build(b, row.iter().collect(), row_type(whole))?;
            let scalar = self.build(b, self.get(b, part).iter().collect(), whole.element())?;
            part = vector::insert(b, scalar, row, &[lane]);
        }
        self.put(b, part, dest, &candidates)
    }

    /// No candidates if a position is poison.
    fn blocks_by_position(
        &self,
        b: &mut Builder,
        position: &[Mixed],
        whole: Type,
    ) -> Result<Vec<Candidate>> {
        if whole.scalable_dims()[..position.len()].contains(&true) {
            return Err(self.not_scalable(b));
        }
        Ok(candidates(b, position, &shape_of(whole)[..position.len()]))
    }

    /// The block of `source`, of type `ty`, at whichever of `candidates` is meant.
    fn take(
        &mut self,
        b: &mut Builder,
        source: Value,
        candidates: &[Candidate],
        ty: Type,
    ) -> Result<Grid> {
        let (source, shape) = (self.get(b, source), shape_of(ty));
        let mut taken = Grid::splat(None, &shape);
        for (index, (at, condition)) in candidates.iter().enumerate() {
            let block = source.block(at, &shape);
            taken = match condition.filter(|_| index > 0) {
                Some(condition) => self.select(b, condition, [&block, &taken], ty)?,
                None => block,
            };
        }
        Ok(taken)
    }

    fn put(
        &mut self,
        b: &mut Builder,
        part: Value,
        dest: Value,
        candidates: &[Candidate],
    ) -> Result<Grid> {
        let (ty, part, mut whole) = (b.ty(part), self.get(b, part), self.get(b, dest));
        for (at, condition) in candidates {
            let block = match *condition {
                Some(condition) => {
                    self.select(b, condition, [&part, &whole.block(at, &part.shape)], ty)?
                }
                None => part.clone(),
            };
            whole = whole.with_block(at, &block);
        }
        Ok(whole)
    }

    fn bitcast(&mut self, b: &mut Builder, op: vector::BitCast) -> Result<Grid> {
        let (from, to) = (b.ty(op.source(b)), b.ty(op.result(b)));
        let (source, rows) = (self.get(b, op.source(b)), Self::by_rows(from));
        let mut parts = vec![];
        for piece in rows.pieces() {
            let row = self.vector_piece(b, &source, &rows, &piece, from.element())?;
            parts.push(vector::BitCast::build(b, row, row_type(to)).result(b));
        }
        Ok(Self::by_rows(to).assemble(parts))
    }
}

/// The lanes of the dims before the scalable one, and of those after it. A reshape that keeps both
/// moves the same lanes for any `vscale`.
fn lanes_around_scalable(ty: Type) -> Option<[i64; 2]> {
    let dim = ty.scalable_dims().iter().position(|&is_scalable| is_scalable)?;
    Some([&ty.shape()[..dim], &ty.shape()[dim + 1..]].map(|sizes| sizes.iter().product()))
}

/// The 1-D vector that is one row of `ty`.
fn row_type(ty: Type) -> Type {
    vector::type_of(
        &[vector::extents(ty).last().copied().unwrap_or(vector::Extent::UNIT)],
        ty.element(),
    )
}

/// The positions in `sizes` that `position` may name.
fn candidates(b: &mut Builder, position: &[Mixed], sizes: &[usize]) -> Vec<Candidate> {
    let position: Vec<Mixed> = position.iter().map(|&index| b.mixed(index)).collect();
    let choices = position.iter().zip(sizes).map(|(index, &size)| match index.as_static() {
        Some(known) => usize::from((0..size as i64).contains(&known)),
        None => size,
    });
    let candidate = |mut at: Coords| {
        let mut condition = None;
        for (choice, index) in at.iter_mut().zip(&position) {
            match *index {
                Mixed::Static(known) => *choice = known as usize,
                Mixed::Dynamic(index) => {
                    let test = arith::compare(b, index, CmpIPredicate::Eq, *choice as i64);
                    condition =
                        Some(condition.map_or(test, |all| b.value(&arith::ANDI, &[all, test])));
                }
            }
        }
        (at, condition)
    };
    positions(&choices.collect::<Coords>()).map(candidate).collect()
}

fn blocks_by_id(b: &mut Builder, ids: &[Value], part: Type, whole: Type) -> Vec<Candidate> {
    let (dims, size) = (vector::distributed_dims(part, whole), shape_of(part));
    let counts: Coords = dims.iter().map(|&dim| whole.shape()[dim] as usize / size[dim]).collect();
    let ids: Vec<Mixed> = ids.iter().map(|&id| id.into()).collect();
    let start = |(ids, condition): Candidate| {
        let mut at = Coords::from_elem(0, size.len());
        dims.iter().zip(ids).for_each(|(&dim, id)| at[dim] = id * size[dim]);
        (at, condition)
    };
    candidates(b, &ids, &counts).into_iter().map(start).collect()
}
