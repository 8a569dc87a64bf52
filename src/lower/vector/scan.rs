//! Scans. Along a register, and where the order is free, a scan of `n` lanes takes `log n` shifted
//! combinations (Hillis and Steele). Otherwise it goes slice by slice.

use super::Splitter;
use super::grid::{Coords, Grid, Lane, Layout, positions, shape_of};
use super::reduce::Combine;
use crate::diagnostic::Result;
use crate::dialects::arith::FastMath;
use crate::dialects::vector;
use crate::ir::Builder;

impl Splitter<'_> {
    pub(super) fn scan(&mut self, b: &mut Builder, op: vector::Scan) -> Result<Vec<Grid>> {
        let (combine, dim) = (Combine::of(b, op.0, op.kind(b)), op.reduction_dim(b) as usize);
        let (source, slice_type) = (self.get(b, op.source(b)), b.ty(op.initial_value(b)));
        if b.ty(op.source(b)).scalable_dims()[dim] {
            return Err(self.not_scalable(b));
        }
        let ty = b.ty(op.source(b));
        let is_in_register = self.layout(ty, std::slice::from_ref(&source)).dim == dim;
        let is_free = is_in_register && combine.kind.may_reorder(combine.element, combine.flags);
        let order: Coords = [dim]
            .into_iter()
            .chain((0..source.shape.len()).filter(|&other| other != dim))
            .collect();
        let (steps, layout) = (source.permuted(&order), self.layout(slice_type, &[]));
        let slice = |step: usize| steps.block(&[step], &shape_of(slice_type));
        let inclusive = op.inclusive(b);
        let initial = self.get(b, op.initial_value(b));
        if is_free && !ty.is_scalable() {
            let layout = self.layout_along(ty, dim);
            let mut all = self.scan_registers(b, &source, &layout, combine)?;
            if !inclusive {
                let start = initial.spread(&order[1..], &source.shape);
                let earlier = shifted(&all, dim, 1, usize::MAX, combine.identity(b));
                all = self.combined(b, &layout, [&start, &earlier], combine)?;
            }
            let last = all.permuted(&order).block(&[source.shape[dim] - 1], &initial.shape);
            return Ok(vec![all, last]);
        }
        let mut totals = vec![if inclusive { slice(0) } else { initial }];
        for step in 1..steps.shape[0] {
            let next = slice(step - usize::from(!inclusive));
            totals.push(self.combined(b, &layout, [&totals[step - 1], &next], combine)?);
        }
        let lanes = totals.iter().flat_map(Grid::iter);
        let all = Grid::new(&steps.shape, lanes).spread(&order, &source.shape);
        Ok([all].into_iter().chain(totals.pop()).collect())
    }

    /// The inclusive scan of `source` along the dim that `layout` cuts into registers.
    fn scan_registers(
        &mut self,
        b: &mut Builder,
        source: &Grid,
        layout: &Layout,
        combine: Combine,
    ) -> Result<Grid> {
        // LLVM would turn the tree into a chain again.
        let combine = Combine { flags: combine.flags - FastMath::REASSOC, ..combine };
        let (dim, width, identity) = (layout.dim, layout.width, combine.identity(b));
        let mut totals = source.clone();
        for distance in
            (0..).map(|step| 1 << step).take_while(|&it| it < width.min(source.shape[dim]))
        {
            let earlier = shifted(&totals, dim, distance, width, identity);
            totals = self.combined(b, layout, [&totals, &earlier], combine)?;
        }
        // Each register takes in the last lane of the one before it.
        let mut parts: Vec<_> = vec![];
        for piece in layout.pieces() {
            parts
                .push((piece.at.clone(), self.piece(b, &totals, layout, &piece, combine.element)?));
            let mut before = piece.at.clone();
            before[dim] = before[dim].wrapping_sub(width);
            if let Some(&(_, source)) = parts.iter().rfind(|part| part.0 == before) {
                let last = Some(Lane { source, index: width - 1 });
                let ty = layout.piece_type(&piece, combine.element);
                let carried = self.build(b, super::Run::from_elem(last, piece.length), ty)?;
                let own = parts.len() - 1;
                parts[own].1 = combine.apply(b, parts[own].1, carried);
            }
        }
        Ok(layout.assemble(parts.into_iter().map(|part| part.1)))
    }
}

/// `grid` moved up by `distance` along `dim`, within runs of `width`. `filler` comes in.
fn shifted(grid: &Grid, dim: usize, distance: usize, width: usize, filler: Lane) -> Grid {
    let lane = |mut at: Coords| {
        if at[dim] % width < distance {
            return Some(filler);
        }
        at[dim] -= distance;
        grid.get(&at)
    };
    Grid::new(&grid.shape, positions(&grid.shape).map(lane))
}
