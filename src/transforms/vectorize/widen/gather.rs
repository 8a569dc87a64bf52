//! Gathers and scatters, for subscripts that follow no pattern.

use super::{Dims, Wide, Widener};
use crate::dialects::arith;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::vector::{self, Gather, Scatter};
use crate::ir::{AffineExpr, AffineOp, Builder, Mixed, Mixeds, Op, Type, Value, Values};

const SHORT_ROW: i64 = 256;

impl Widener<'_> {
    pub(super) fn gather(
        &mut self,
        b: &mut Builder,
        source: Value,
        subscripts: &[AffineExpr],
    ) -> Wide {
        let dims = self.with_predicate(&self.varying_dims(subscripts));
        self.explain_gather(b, source, subscripts, "gather");
        let row = self.short_row(b, source, subscripts);
        let (source, subscripts) =
            row.map_or((source, subscripts), |row| (row, &subscripts[subscripts.len() - 1..]));
        let (base, offset, index_type) = self.flatten(b, source, subscripts);
        let ty = self.tile.ty(&dims, b.ty(source).element());
        let (filler, indices) = (self.filler(b, ty), self.over(b, &offset, &dims, index_type));
        let live = self.live(b, &dims);
        let outer = live.filter(|_| self.front.wraps_masks() && self.predicate.is_none());
        let own = live.filter(|_| outer.is_none());
        let own = own.unwrap_or_else(|| arith::int(b, 1, ty.with_element(Type::I1)));
        let gather = Gather::build(b, source, &base, indices, own, filler);
        let gather = vector::masked(b, gather, outer);
        Wide { value: b.result(gather), dims }
    }

    pub(super) fn scatter(
        &mut self,
        b: &mut Builder,
        target: Value,
        subscripts: &[AffineExpr],
        stored: &Wide,
    ) -> Op {
        let dims: Dims = self.layout.clone();
        self.explain_gather(b, target, subscripts, "scatter");
        let (base, offset, index_type) = self.flatten(b, target, subscripts);
        let (indices, stored) =
            (self.over(b, &offset, &dims, index_type), self.tile.arrange(b, stored, &dims));
        let all = |b: &mut Builder| arith::int(b, 1, self.tile.ty(&dims, Type::I1));
        let mask = self.live(b, &dims).unwrap_or_else(|| all(b));
        Scatter::build(b, target, &base, indices, mask, stored, None).0
    }

    /// The row of `source` in which all lanes lie, if it is so short that lowering may keep it in
    /// registers.
    fn short_row(
        &self,
        b: &mut Builder,
        source: Value,
        subscripts: &[AffineExpr],
    ) -> Option<Value> {
        let (&length, outer) = (b.ty(source).shape().last()?, &subscripts[..subscripts.len() - 1]);
        let is_one_row =
            !outer.is_empty() && self.varying_dims(outer).is_empty() && self.predicate.is_none();
        (is_one_row && (2..=SHORT_ROW).contains(&length)).then_some(())?;
        let offsets: Mixeds =
            outer.iter().map(|it| self.at(b, it, |_| 0).into()).chain([0.into()]).collect();
        let sizes: Mixeds = outer.iter().map(|_| 1.into()).chain([length.into()]).collect();
        Some(shaped::extract_slice_as(b, source, &Slice::new(&offsets, &sizes), &[length]))
    }

    fn explain_gather(
        &self,
        b: &mut Builder,
        source: Value,
        subscripts: &[AffineExpr],
        kind: &str,
    ) {
        let (ty, Some(op)) = (b.ty(source), self.current) else { return };
        b.missed(op, || match subscripts.iter().position(|it| self.separated(it).is_none()) {
            Some(dim) => format!(
                "a {kind}: subscript {dim} of {ty} depends on data, or may wrap or divide differently in each vector"
            ),
            None => format!("a {kind}: the lanes lie far apart in {ty}; vectorize a loop along its rows"),
        });
    }

    /// The part of `subscript` that goes into the base indices. Where that is its value in lane 0,
    /// the offsets are constants; but under a predicate lane 0 may be out of bounds.
    fn start_of(&self, subscript: &AffineExpr) -> AffineExpr {
        match self.separated(subscript) {
            _ if self.is_uniform(subscript) => subscript.clone(),
            Some(parts) if self.predicate.is_none() => {
                parts.uniform + parts.lanes.substitute(&mut |_| 0.into())
            }
            _ => 0.into(),
        }
    }

    /// Splits subscripts into the indices of a base element and each lane's row-major distance from
    /// it, with the narrowest type that is sure to hold that distance.
    fn flatten(
        &mut self,
        b: &mut Builder,
        source: Value,
        subscripts: &[AffineExpr],
    ) -> (Values, AffineExpr, Type) {
        let varying: Vec<bool> = subscripts.iter().map(|it| !self.is_uniform(it)).collect();
        let (mut base, mut offset) = (Values::new(), AffineExpr::Const(0));
        // The number of elements that the dims after the current one span.
        let (mut span, mut reach) = (Mixed::Static(1), Some(1));
        for (at, subscript) in subscripts.iter().enumerate().rev() {
            let start = self.start_of(subscript);
            base.insert(0, self.at(b, &start, |_| 0));
            if varying[at] {
                offset = (subscript.clone() - start).simplified() * self.uniform_symbol(b, span)
                    + offset;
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
        let narrow = small || self.is_narrow(b, &offset);
        (base, offset, if narrow { Type::I32 } else { Type::INDEX })
    }
}
