//! Reductions. Lanes are combined lane-wise for as long as possible, and the registers that are
//! left are collapsed together.

use super::lanes::{Coords, Lane, Lanes, Layout, Piece, shape_of};
use super::network::Network;
use super::{Converted, Splitter};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::scalar::Combiner;
use crate::dialects::vector;
use crate::ir::{Attr, Builder, Ir, Op, Type, Value};

/// How far ahead of a `vector.reduction` others are looked for.
const LOOKAHEAD: usize = 256;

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
            let layout = self.sum_layout(b.ty(op.source(b)), &kept, std::slice::from_ref(&source));
            self.reduce(b, &layout, &kept, &acc, combine, &plain_terms(&source, &layout, combine))?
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

    /// Like [`layout`](Self::layout), but many sums of a few neighbours run side by side: sorting
    /// the terms into registers takes fewer shuffles than collapsing each sum.
    pub(super) fn sum_layout(&self, space: Type, kept: &[usize], operands: &[Lanes]) -> Layout {
        let natural = self.layout(space, operands);
        let (shape, dim) = (&natural.shape, natural.dim);
        let is_few = !kept.contains(&dim) && shape[dim] <= 4 && !natural.scalable;
        match kept.last() {
            Some(&row) if is_few && shape[row] > 4 => self.layout_along(space, row),
            _ => natural,
        }
    }

    /// Folds the terms of the space that `layout` cuts up into `acc`, whose dims are `kept`.
    pub(super) fn reduce(
        &mut self,
        b: &mut Builder,
        layout: &Layout,
        kept: &[usize],
        acc: &Lanes,
        combine: Combine,
        term: Term<'_, 't>,
    ) -> Result<Lanes> {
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
        let collapsed = Lanes::new(&acc.shape, self.collapse(b, &totals, combine)?);
        let shape: Vec<i64> = acc.shape.iter().map(|&size| size as i64).collect();
        let layout = self.layout(Type::vector(&shape, element), &[]);
        self.zip(b, &layout, &[(acc, element), (&collapsed, element)], |b, both| {
            combine.apply(b, both[0], both[1])
        })
    }

    /// `value` filled up to `ty` with the identity.
    fn padded(
        &mut self,
        b: &mut Builder,
        value: Value,
        ty: Type,
        combine: Combine,
    ) -> Result<Value> {
        let identity = Attr::from_bits(
            combine.kind.identity_under(combine.element, combine.flags),
            combine.element,
        );
        let filler = Some(Lane { source: arith::constant(b, identity), index: 0 });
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
        let padded = self.padded(b, short, b.ty(total), combine)?;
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
            let (source, lanes) = network.reduce(b, rows, |b, x, y| combine.apply(b, x, y));
            lanes.into_iter().map(move |index| Some(Lane { source, index }))
        };
        Ok(rows.chunks(network.width).flat_map(group).collect())
    }

    fn reduction(&mut self, b: &mut Builder, op: vector::Reduction) -> Result<Lanes> {
        let (combine, ty) = (Combine::of(b, op.0, op.kind(b)), b.ty(op.vector(b)));

        let (layout, mut total) = (self.layout(ty, &[]), op.acc(b));
        if !combine.kind.may_reorder(combine.element, combine.flags) {
            let source = self.get(b, op.vector(b));
            for piece in layout.pieces() {
                let part = self.vector_piece(b, &source, &layout, &piece, combine.element)?;
                let next = vector::Reduction::build(b, part, total, combine.kind).dest(b);
                total = Some(combine.flag(b, next, combine.flags));
            }
            return Ok(Lanes::splat(total.map(|source| Lane { source, index: 0 }), &[]));
        }
        if !self.done_early.contains_key(&op.0) {
            self.collapse_with_next(b, op, &layout, combine)?;
        }
        let collapsed = self.done_early.remove(&op.0).flatten();
        let collapsed = self.build(b, [collapsed][..].into(), combine.element)?;
        Ok(Lanes::of(total.map_or(collapsed, |start| combine.apply(b, start, collapsed)), &[]))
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

    fn scan(&mut self, b: &mut Builder, op: vector::Scan) -> Result<Vec<Lanes>> {
        let (combine, dim) = (Combine::of(b, op.0, op.kind(b)), op.reduction_dim(b) as usize);
        let (source, slice_type) = (self.get(b, op.source(b)), b.ty(op.initial_value(b)));
        if b.ty(op.source(b)).scalable_dims()[dim] {
            return Err(self.not_scalable(b));
        }
        let order: Coords = [dim]
            .into_iter()
            .chain((0..source.shape.len()).filter(|&other| other != dim))
            .collect();
        let (steps, layout) = (source.permuted(&order), self.layout(slice_type, &[]));
        let slice = |step: usize| steps.block(&[step], &shape_of(slice_type));
        let inclusive = op.inclusive(b);
        let mut totals = vec![if inclusive { slice(0) } else { self.get(b, op.initial_value(b)) }];
        for step in 1..steps.shape[0] {
            let next = slice(step - usize::from(!inclusive));
            let both = [(&totals[step - 1], combine.element), (&next, combine.element)];
            totals.push(self.zip(b, &layout, &both, |b, both| combine.apply(b, both[0], both[1]))?);
        }
        let lanes = totals.iter().flat_map(Lanes::iter);
        let all = Lanes::new(&steps.shape, lanes).spread(&order, &source.shape);
        Ok([all].into_iter().chain(totals.pop()).collect())
    }
}

/// The terms of a reduction of `source` itself.
fn plain_terms<'a, 't>(
    source: &'a Lanes,
    layout: &'a Layout,
    combine: Combine,
) -> impl Fn(&mut Splitter<'t>, &mut Builder, &Piece, Option<Value>) -> Result<Value> + 'a {
    move |splitter, b, piece, total| {
        let part = splitter.piece(b, source, layout, piece, combine.element)?;
        Ok(total.map_or(part, |total| combine.apply(b, total, part)))
    }
}
