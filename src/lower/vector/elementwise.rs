//! Ops that work lane by lane.

use super::Splitter;
use super::grid::{Grid, Lane, Layout, shape_of};
use super::pieces::constant_bits;
use crate::diagnostic::Result;
use crate::dialects::{arith, math, vector};
use crate::ir::{Builder, Ir, Op, Traits, Type, Value, Values};

/// How many ops ahead a truncation is looked for.
const LONGEST_CHAIN: u32 = 64;

/// What a select of these operands gives, if its condition is a constant. That only moves lanes.
fn pick(ir: &Ir, operands: &[Grid]) -> Option<Grid> {
    let sides = operands[1].iter().zip(operands[2].iter());
    let lane = |(condition, (yes, no)): (Option<Lane>, _)| {
        Some(if constant_bits(ir, condition?)? != 0 { yes } else { no })
    };
    let lanes: Vec<Option<Lane>> =
        operands[0].iter().zip(sides).map(lane).collect::<Option<_>>()?;
    Some(Grid::new(&operands[0].shape, lanes))
}

impl Splitter<'_> {
    pub(super) fn elementwise(&mut self, b: &mut Builder, op: Op) -> Result<Vec<Grid>> {
        let (mut spec, ty) = (b.spec(op), b.ty(b.result(op)));
        if b.is::<vector::Fma>(op) {
            spec.def = &math::FMA;
        }
        let operands = spec.operands.clone();
        let grid = |&value: &Value| self.get(b, value).broadcast(&shape_of(ty));
        let mut grids: Vec<Grid> = operands.iter().map(grid).collect();
        if let Some(picked) = b.is::<arith::Select>(op).then(|| pick(b, &grids)).flatten() {
            return Ok(vec![picked]);
        }
        let types = b.types(&operands).into_iter().chain(spec.results.clone());
        let data = types.map(Type::element).filter(|&element| element != Type::I1);
        let widest = data.min_by_key(|&element| self.width(element)).unwrap_or(Type::I1);
        let packing = self.packing(b, ty.with_element(widest), &grids);
        grids.iter_mut().for_each(|grid| *grid = packing.pack(grid));
        let mut layout = self.layout(packing.ty, &grids);
        if let Some(width) = self.narrowed_width(b, op, 0).filter(|_| !layout.scalable) {
            layout.width = layout.width.max(width);
        }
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

    /// If all that integer `op` computes ends up truncated, or as keys of a gather, the lanes of a
    /// register of that. LLVM finds saturating, averaging and high-half instructions only in a chain
    /// of one width, and splits what it does not match.
    fn narrowed_width(&mut self, ir: &Ir, op: Op, depth: u32) -> Option<usize> {
        if let Some(&known) = self.narrowed.get(&op) {
            return known;
        }
        let &[result] = ir.results(op) else { return None };
        let own = self.width(ir.ty(result).element());
        if ir.is::<vector::Gather>(op) {
            return Some(own);
        }
        let has_floats =
            ir.operands(op).iter().chain([&result]).any(|&it| ir.ty(it).element().is_float());
        (ir.has(op, Traits::ELEMENTWISE) && !has_floats && depth < LONGEST_CHAIN).then_some(())?;
        let width = if *ir.def(op) == arith::TRUNCI && ir.ty(result).element() != Type::I1 {
            let next =
                ir.single_user(result).and_then(|user| self.narrowed_width(ir, user, depth + 1));
            Some(next.map_or(own, |next| next.max(own)))
        } else {
            ir.users(result).map(|user| self.narrowed_width(ir, user, depth + 1)).min().flatten()
        };
        *self.narrowed.entry(op).or_insert(width)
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
