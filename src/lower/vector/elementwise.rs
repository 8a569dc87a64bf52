//! Ops that work lane by lane.

use super::Splitter;
use super::grid::{Grid, Layout, shape_of};
use crate::diagnostic::Result;
use crate::dialects::{arith, math, vector};
use crate::ir::{Builder, Op, Type, Value, Values};

impl Splitter<'_> {
    pub(super) fn elementwise(&mut self, b: &mut Builder, op: Op) -> Result<Vec<Grid>> {
        let (mut spec, ty) = (b.spec(op), b.ty(b.result(op)));
        if b.is::<vector::Fma>(op) {
            spec.def = &math::FMA;
        }
        let operands = spec.operands.clone();
        let grid = |&value: &Value| self.get(b, value).broadcast(&shape_of(ty));
        let mut grids: Vec<Grid> = operands.iter().map(grid).collect();
        let types = b.types(&operands).into_iter().chain(spec.results.clone());
        let data = types.map(Type::element).filter(|&element| element != Type::I1);
        let narrowest = data.min_by_key(|&element| self.width(element)).unwrap_or(Type::I1);
        let packing = self.packing(b, ty.with_element(narrowest), &grids);
        grids.iter_mut().for_each(|grid| *grid = packing.pack(grid));
        let layout = self.layout(packing.ty, &grids);
        let mut results = vec![vec![]; spec.results.len()];
        for piece in layout.pieces() {
            for (index, (&whole, grid)) in operands.iter().zip(&grids).enumerate() {
                let ty = b.ty(whole);
                // The condition of a select may be one scalar for all lanes.
                spec.operands[index] = if ty.is_vector() {
                    self.piece(b, grid, &layout, &piece, ty.element())?
                } else {
                    whole
                };
            }
            spec.results.iter_mut().for_each(|ty| *ty = layout.piece_type(&piece, ty.element()));
            let part = b.op(spec.clone());
            results.iter_mut().zip(b.results(part)).for_each(|(parts, &part)| parts.push(part));
        }
        Ok(results.into_iter().map(|parts| packing.unpack(&layout.assemble(parts))).collect())
    }

    /// Applies `compute` to the pieces of `grids`, which all have `layout`'s shape.
    pub(super) fn zip(
        &mut self,
        b: &mut Builder,
        layout: &Layout,
        grids: &[(&Grid, Type)],
        mut compute: impl FnMut(&mut Builder, &[Value]) -> Value,
    ) -> Result<Grid> {
        let mut parts = vec![];
        for piece in layout.pieces() {
            let part =
                |&(grid, element): &(&Grid, Type)| self.piece(b, grid, layout, &piece, element);
            let operands: Values = grids.iter().map(part).collect::<Result<_>>()?;
            parts.push(compute(b, &operands));
        }
        Ok(layout.assemble(parts))
    }

    /// One of two grids of type `ty`, by a scalar condition.
    pub(super) fn select(
        &mut self,
        b: &mut Builder,
        condition: Value,
        [yes, no]: [&Grid; 2],
        ty: Type,
    ) -> Result<Grid> {
        let layout = self.layout(ty, std::slice::from_ref(yes));
        self.zip(b, &layout, &[(yes, ty.element()), (no, ty.element())], |b, both| {
            arith::Select::build(b, condition, both[0], both[1]).result(b)
        })
    }
}
