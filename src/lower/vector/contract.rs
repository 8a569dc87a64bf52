//! Contractions and outer products: chains of multiply-adds on registers.

use super::Splitter;
use super::grid::{Grid, Piece, shape_of};
use super::reduce::Combine;
use crate::diagnostic::Result;
use crate::dialects::scalar::Combiner;
use crate::dialects::{arith, math, vector};
use crate::ir::{Builder, Ir, Type, Value};

/// A contraction with more registers of products than this should be a loop: LLVM would take minutes.
const MOST_PRODUCTS: i64 = 1 << 15;

impl Splitter<'_> {
    pub(super) fn contract(&mut self, b: &mut Builder, op: vector::Contract) -> Result<Grid> {
        let combine = Combine::of(b, op.0, op.combiner(b));
        let (space, [lhs_dims, rhs_dims, kept]) =
            (vector::type_of(&op.space(b), combine.element), op.operand_dims(b));
        if space
            .element_count()
            .is_none_or(|count| count / self.width(combine.element) as i64 > MOST_PRODUCTS)
        {
            return Err(b
                .error(op, "this contraction is too large to unroll")
                .help("tile it first"));
        }
        if space.scalable_dims().iter().filter(|&&scalable| scalable).count() > 1 {
            return Err(self.not_scalable(b));
        }
        if let Some(lanes) = self.dot_products(b, op)? {
            return Ok(lanes);
        }
        let (shape, factors) = (shape_of(space), [op.lhs(b), op.rhs(b)]);
        let grids = [(factors[0], &lhs_dims), (factors[1], &rhs_dims)]
            .map(|(factor, dims)| self.get(b, factor).spread(dims, &shape));
        let (packing, kept) = self.sum_packing(b, space, &kept, &grids);
        let (space, shape, grids) =
            (packing.ty, shape_of(packing.ty), grids.map(|it| packing.pack(&it)));
        // The result's own row is best, as it needs no collapsing; then a dim that the factors
        // have.
        let row = kept.iter().rev().copied().find(|&dim| shape[dim] > 1);
        let layout = match row.filter(|&dim| grids.iter().any(|grid| grid.runs_along(dim))) {
            Some(dim) => self.layout_along(space, dim),
            None => self.sum_layout(space, &kept, &grids),
        };
        let elements = factors.map(|factor| b.ty(factor).element());
        let term = |this: &mut Self, b: &mut Builder, piece: &Piece, total| {
            let left = this.piece(b, &grids[0], &layout, piece, elements[0])?;
            let right = this.piece(b, &grids[1], &layout, piece, elements[1])?;
            let [left, right] = [left, right].map(|factor| {
                arith::cast(b, factor, layout.piece_type(piece, combine.element), true)
            });
            Ok(multiply_into(b, left, right, total, combine))
        };
        let acc = self.get(b, op.acc(b));
        let totals =
            self.reduce(b, &layout, &kept, &packing.totals(&acc, &kept), combine, &term)?;
        Ok(totals.reshaped(&acc.shape))
    }

    pub(super) fn outer_product(
        &mut self,
        b: &mut Builder,
        op: vector::OuterProduct,
    ) -> Result<Grid> {
        let (combine, ty) = (Combine::of(b, op.0, op.combiner(b)), b.ty(op.result(b)));
        let (shape, layout) = (shape_of(ty), self.layout(ty, &[]));
        let mut grids = vec![
            self.get(b, op.lhs(b)).spread(&[0], &shape),
            self.get(b, op.rhs(b)).broadcast(&shape),
        ];
        grids.extend(op.acc(b).map(|acc| self.get(b, acc)));
        let grids: Vec<(&Grid, Type)> = grids.iter().map(|grid| (grid, combine.element)).collect();
        self.zip(b, &layout, &grids, |b, all| {
            multiply_into(b, all[0], all[1], all.get(2).copied(), combine)
        })
    }
}

fn multiply_into(
    b: &mut Builder,
    left: Value,
    right: Value,
    total: Option<Value>,
    combine: Combine,
) -> Value {
    if let Some(total) =
        total.filter(|_| combine.kind == Combiner::Add && combine.element.is_float())
    {
        // Narrow floats are computed on as `f32`. An exact multiply-add of them would need `f64`.
        let ty = b.ty(total);
        let wide = if combine.element.bits() < Some(32) { ty.with_element(Type::F32) } else { ty };
        let operands = [left, right, total].map(|operand| arith::cast(b, operand, wide, true));
        let sum = b.value(&math::FMA, &operands);
        return arith::cast(b, sum, ty, true);
    }
    let product = Combine { kind: Combiner::Mul, ..combine }.apply(b, left, right);
    total.map_or(product, |total| combine.apply(b, total, product))
}

/// Whether each lane of `factor` will be broadcast across a row of a contraction's result. It is
/// then best loaded lane by lane, since a load can broadcast for free.
pub(super) fn is_only_broadcast(ir: &Ir, factor: Value) -> bool {
    let Some(op) = ir.single_user(factor).and_then(|user| ir.cast::<vector::Contract>(user)) else {
        return false;
    };
    let [lhs, rhs, acc] = op.operand_dims(ir);
    let (own, other) = if op.lhs(ir) == factor { (lhs, rhs) } else { (rhs, lhs) };
    let is_word = ir.ty(factor).element().bits() >= Some(32);
    is_word
        && op.acc(ir) != factor
        && acc.last().is_some_and(|row| !own.contains(row) && other.last() == Some(row))
}
