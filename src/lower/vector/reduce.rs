//! Reductions. Lanes are combined lane-wise for as long as possible, and the registers that are
//! left are collapsed together.

use super::grid::{Grid, Lane, Layout, Piece, vector_of};
use super::network::Network;
use super::packing::Packing;
use super::{Converted, Splitter};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::scalar::Combiner;
use crate::dialects::vector;
use crate::ir::{Attr, Builder, Ir, Op, Type, Value};

/// How far ahead of a `vector.reduction` others are looked for.
const LOOKAHEAD: usize = 256;

/// Sums of at most this many terms run side by side, in order.
const FEW: usize = 4;

/// How the terms of a reduction are combined.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Combine {
    pub kind: Combiner,
    pub flags: FastMath,
    pub element: Type,
}

impl Combine {
    pub fn of(ir: &Ir, op: Op, kind: Combiner) -> Self {
        Self { kind, flags: arith::fastmath(ir, op), element: ir.ty(ir.result(op)).element() }
    }

    pub fn apply(self, b: &mut Builder, left: Value, right: Value) -> Value {
        self.kind.combine_under(b, left, right, self.flags)
    }

    /// A lane that changes no other.
    pub fn identity(self, b: &mut Builder) -> Lane {
        let bits = self.kind.identity_under(self.element, self.flags);
        Lane { source: arith::constant(b, Attr::from_bits(bits, self.element)), index: 0 }
    }

    fn flag(self, ir: &mut Ir, value: Value, flags: FastMath) -> Value {
        if let Some(op) = ir.defining_op(value).filter(|_| self.element.is_float()) {
            arith::set_fastmath(ir, op, flags);
        }
        value
    }
}

/// Adds the term at a piece of the iteration space to a running total, which is `None` at first.
pub(super) type Term<'a, 'b> =
    &'a dyn Fn(&mut Splitter<'b>, &mut Builder, &Piece, Option<Value>) -> Result<Value>;

impl<'t> Splitter<'t> {
    pub(super) fn reductions(&mut self, b: &mut Builder, op: Op) -> Converted {
        let lanes = if let Some(op) = b.cast::<vector::MultiReduction>(op) {
            let (combine, source) = (Combine::of(b, op.0, op.kind(b)), self.get(b, op.source(b)));
            let (kept, acc) = (op.kept_dims(b), self.get(b, op.acc(b)));
            self.reduce_grid(b, (b.ty(op.source(b)), &source), &kept, &acc, combine)?
        } else if let Some(op) = b.cast::<vector::Reduction>(op) {
            self.reduction(b, op)?
        } else if let Some(op) = b.cast::<vector::Contract>(op) {
            self.contract(b, op)?
        } else if let Some(op) = b.cast::<vector::OuterProduct>(op) {
            self.outer_product(b, op)?
        } else if let Some(op) = b.cast::<vector::Scan>(op) {
            return self.scan(b, op).map(Some);
        } else {
            return Ok(None);
        };
        Ok(Some(vec![lanes]))
    }

    /// Folds `source`, a grid with its type, into `acc`, whose dims are `kept`.
    pub(super) fn reduce_grid(
        &mut self,
        b: &mut Builder,
        (space, source): (Type, &Grid),
        kept: &[usize],
        acc: &Grid,
        combine: Combine,
    ) -> Result<Grid> {
        if let Some((space, halved)) = self.add_neighbours(b, (space, source), kept, combine)? {
            return self.reduce_grid(b, (space, &halved), kept, acc, combine);
        }
        let (packing, kept) = self.sum_packing(b, space, kept, std::slice::from_ref(source));
        let (source, totals) = (packing.pack(source), packing.totals(acc, &kept));
        let layout = self.sum_layout(packing.ty, &kept, std::slice::from_ref(&source));
        let terms = plain_terms(&source, &layout, combine);
        Ok(self.reduce(b, &layout, &kept, &totals, combine, &terms)?.reshaped(&acc.shape))
    }

    /// Halves sums whose terms lie side by side, several sums to a register: the even lanes of two
    /// registers are added to their odd ones.
    fn add_neighbours(
        &mut self,
        b: &mut Builder,
        (space, source): (Type, &Grid),
        kept: &[usize],
        combine: Combine,
    ) -> Result<Option<(Type, Grid)>> {
        let chain = source.chain();
        let (&[dim, _, ..], false) = (&chain[..], space.is_scalable()) else { return Ok(None) };
        let (mut shape, width) = (source.shape.clone(), self.width(combine.element));
        let is_free = combine.kind.may_reorder(combine.element, combine.flags) || shape[dim] > FEW;
        let fills_two = shape.iter().product::<usize>() >= 2 * width;
        if kept.contains(&dim) || shape[dim] % 2 == 1 || !is_free || !fills_two {
            return Ok(None);
        }
        let (length, count) = (shape[dim], shape.iter().product::<usize>());
        let register = vector_of(&[width], combine.element);
        let is_square = width % length == 0 && count % (width * length) == 0;
        // Shuffles within 128 bits are the cheapest, and the totals are put in order just once.
        if let Some(network) = Network::new(register)
            .filter(|_| is_square && length > 2 && combine.element.bits() == Some(32))
        {
            let joined = Packing::joining(&shape, &chain, combine.element);
            let (terms, mut totals) = (joined.pack(source).iter().collect::<Vec<_>>(), vec![]);
            for square in terms.chunks(width * length) {
                let rows = square.chunks(width).map(|run| self.build(b, run.into(), register));
                let rows: Vec<Value> = rows.collect::<Result<_>>()?;
                let (source, lanes) =
                    network.reduce(b, &rows, length, |b, x, y| combine.apply(b, x, y));
                let run = lanes.into_iter().map(|index| Some(Lane { source, index })).collect();
                totals.extend(Grid::of(self.build(b, run, register)?, &[width]).iter());
            }
            shape[dim] = 1;
            let joined = Packing::joining(&shape, &chain, combine.element);
            let totals = joined.unpack(&Grid::new(&[totals.len()], totals));
            return Ok(Some((vector_of(&shape, combine.element), totals)));
        }
        shape[dim] /= 2;
        let halved = Packing::joining(&shape, &chain, combine.element);
        let pairs = source.permuted(&halved.order).reshaped(&[shape.iter().product(), 2]);
        let [even, odd] = [0, 1].map(|at| pairs.permuted(&[1, 0]).block(&[at], &pairs.shape[..1]));
        let layout = self.layout(Type::vector(&[even.shape[0] as i64], combine.element), &[]);
        let sums = halved.unpack(&self.combined(b, &layout, [&even, &odd], combine)?);
        Ok(Some((vector_of(&shape, combine.element), sums)))
    }

    /// Two grids of `layout`'s shape, combined lane by lane.
    pub(super) fn combined(
        &mut self,
        b: &mut Builder,
        layout: &Layout,
        grids: [&Grid; 2],
        combine: Combine,
    ) -> Result<Grid> {
        let grids = grids.map(|grid| (grid, combine.element));
        self.zip(b, layout, &grids, |b, both| combine.apply(b, both[0], both[1]))
    }

    /// Like [`layout`](Self::layout), but many sums of a few neighbours run side by side: sorting
    /// the terms into registers takes fewer shuffles than collapsing each sum.
    pub(super) fn sum_layout(&self, space: Type, kept: &[usize], operands: &[Grid]) -> Layout {
        let natural = self.layout(space, operands);
        let (shape, dim) = (&natural.shape, natural.dim);
        let is_packed = operands.iter().any(|grid| grid.chain().len() > 1);
        let most = if is_packed { 2 * FEW } else { FEW };
        let is_few = !kept.contains(&dim) && shape[dim] <= most && !natural.scalable;
        match kept.last() {
            Some(&row) if is_few && shape[row] > FEW => self.layout_along(space, row),
            _ => natural,
        }
    }

    /// Folds the terms of the space that `layout` cuts up into `acc`, whose dims are `kept`.
    pub(super) fn reduce(
        &mut self,
        b: &mut Builder,
        layout: &Layout,
        kept: &[usize],
        acc: &Grid,
        combine: Combine,
        term: Term<'_, 't>,
    ) -> Result<Grid> {
        let element = combine.element;
        let along = kept.iter().position(|&dim| dim == layout.dim);
        let results = match along {
            Some(dim) => Layout { shape: acc.shape.clone(), dim, ..layout.clone() },
            None => Layout { shape: acc.shape.clone(), dim: 0, width: 1, scalable: false },
        };
        let targets: Vec<Piece> = results.pieces().collect();
        let mut totals: Vec<Option<Value>> = vec![None; targets.len()];
        if along.is_some() {
            for (total, target) in totals.iter_mut().zip(&targets) {
                *total = Some(self.piece(b, acc, &results, target, element)?);
            }
        }
        let mut steps = layout.clone();
        kept.iter().for_each(|&dim| steps.shape[dim] = 1);
        // Each step goes over all totals, so that their chains of additions overlap.
        for step in steps.pieces() {
            for (total, target) in totals.iter_mut().zip(&targets) {
                let mut piece = Piece { length: step.length.max(target.length), ..step.clone() };
                kept.iter().zip(&target.at).for_each(|(&dim, &at)| piece.at[dim] = at);
                let shorter =
                    total.filter(|&total| b.ty(total) != layout.piece_type(&piece, element));
                let value = term(self, b, &piece, total.filter(|_| shorter.is_none()))?;
                *total = Some(match shorter {
                    Some(total) => self.add_short(b, total, value, combine)?,
                    None => value,
                });
            }
        }
        let totals: Vec<Value> = totals.into_iter().flatten().collect();
        if along.is_some() {
            return Ok(results.assemble(totals));
        }
        let collapsed = Grid::new(&acc.shape, self.collapse(b, &totals, combine)?);
        let layout = self.layout(vector_of(&acc.shape, element), &[]);
        self.combined(b, &layout, [acc, &collapsed], combine)
    }

    /// `value` filled up to `ty` with the identity.
    fn padded(
        &mut self,
        b: &mut Builder,
        value: Value,
        ty: Type,
        combine: Combine,
    ) -> Result<Value> {
        let filler = Some(combine.identity(b));
        let mut run: super::Run = self.get(b, value).iter().collect();
        run.resize(ty.shape()[0] as usize, filler);
        self.build(b, run, ty)
    }

    /// Adds the short last piece of a row to a full register.
    fn add_short(
        &mut self,
        b: &mut Builder,
        total: Value,
        short: Value,
        combine: Combine,
    ) -> Result<Value> {
        let ty = b.ty(total);
        let padded = if ty.is_vector() { self.padded(b, short, ty, combine)? } else { short };
        Ok(combine.apply(b, total, padded))
    }

    /// Combines the lanes of each of `rows`, which have one type, in any order.
    fn collapse(
        &mut self,
        b: &mut Builder,
        rows: &[Value],
        combine: Combine,
    ) -> Result<Vec<Option<Lane>>> {
        let ty = b.ty(rows[0]);
        let scalar = |source| Some(Lane { source, index: 0 });
        if !ty.is_vector() {
            return Ok(rows.iter().copied().map(scalar).collect());
        }
        let full =
            Type::vector(&[(ty.shape()[0] as usize).next_power_of_two() as i64], combine.element);
        let Some(network) = Network::new(full).filter(|_| rows.len() > 1 && !ty.is_scalable())
        else {
            let alone = |&row: &Value| {
                let total = vector::Reduction::build(b, row, None, combine.kind).dest(b);
                scalar(combine.flag(b, total, combine.flags | FastMath::REASSOC))
            };
            return Ok(rows.iter().map(alone).collect());
        };
        let rows: Vec<Value> =
            rows.iter().map(|&row| self.padded(b, row, full, combine)).collect::<Result<_>>()?;
        let group = |rows: &[Value]| {
            let (source, lanes) =
                network.reduce(b, rows, network.width, |b, x, y| combine.apply(b, x, y));
            lanes.into_iter().map(move |index| Some(Lane { source, index }))
        };
        Ok(rows.chunks(network.width).flat_map(group).collect())
    }

    fn reduction(&mut self, b: &mut Builder, op: vector::Reduction) -> Result<Grid> {
        let (combine, ty) = (Combine::of(b, op.0, op.kind(b)), b.ty(op.vector(b)));

        let (layout, mut total) = (self.layout(ty, &[]), op.acc(b));
        if !combine.kind.may_reorder(combine.element, combine.flags) {
            let source = self.get(b, op.vector(b));
            for piece in layout.pieces() {
                let part = self.vector_piece(b, &source, &layout, &piece, combine.element)?;
                let next = vector::Reduction::build(b, part, total, combine.kind).dest(b);
                total = Some(combine.flag(b, next, combine.flags));
            }
            return Ok(Grid::splat(total.map(|source| Lane { source, index: 0 }), &[]));
        }
        if !self.done_early.contains_key(&op.0) {
            self.collapse_with_next(b, op, &layout, combine)?;
        }
        let collapsed = self.done_early.remove(&op.0).flatten();
        let collapsed = self.build(b, [collapsed][..].into(), combine.element)?;
        Ok(Grid::of(total.map_or(collapsed, |start| combine.apply(b, start, collapsed)), &[]))
    }

    /// Collapses `first`'s vector, and with it those of like reductions further on that are ready.
    fn collapse_with_next(
        &mut self,
        b: &mut Builder,
        first: vector::Reduction,
        layout: &Layout,
        combine: Combine,
    ) -> Result<()> {
        let ahead = std::iter::successors(Some(first.0), |&op| b.next(op)).take(LOOKAHEAD);
        let alike = |op: &vector::Reduction| {
            Combine::of(b, op.0, op.kind(b)) == combine
                && b.ty(op.vector(b)) == b.ty(first.vector(b))
                && b.is_available(op.vector(b), first)
        };
        let batch: Vec<vector::Reduction> =
            ahead.filter_map(|op| b.cast(op)).filter(alike).collect();
        let mut rows = vec![];
        for op in &batch {
            let (source, mut total) = (self.get(b, op.vector(b)), None);
            for piece in layout.pieces() {
                let part = self.piece(b, &source, layout, &piece, combine.element)?;
                total =
                    Some(total.map_or(Ok(part), |total| self.add_short(b, total, part, combine))?);
            }
            rows.extend(total);
        }
        let totals = self.collapse(b, &rows, combine)?;
        self.done_early.extend(batch.into_iter().map(Op::from).zip(totals));
        Ok(())
    }
}

/// The terms of a reduction of `source` itself.
fn plain_terms<'a, 't>(
    source: &'a Grid,
    layout: &'a Layout,
    combine: Combine,
) -> impl Fn(&mut Splitter<'t>, &mut Builder, &Piece, Option<Value>) -> Result<Value> + 'a {
    move |splitter, b, piece, total| {
        let part = splitter.piece(b, source, layout, piece, combine.element)?;
        Ok(total.map_or(part, |total| combine.apply(b, total, part)))
    }
}
