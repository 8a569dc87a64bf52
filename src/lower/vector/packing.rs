//! Short rows fill registers: the pixels of an RGB row, or a batch of 4x4 matrices, are computed on
//! as they lie in memory, with several dims of the grid joined into one.

use super::Splitter;
use super::grid::{Coords, Grid, shape_of, vector_of};
use crate::ir::{Ir, Traits, Type, Value};

/// Rows of at most this many lanes are packed wherever they can be.
const SHORT_ROW: usize = 7;

/// A view of the grids of one shape, with their dims in another order and the last of them joined.
#[derive(Clone)]
pub(super) struct Packing {
    /// The type of the view.
    pub ty: Type,
    /// The dims in their new order; empty if the view changes nothing.
    pub order: Coords,
    shape: Coords,
}

impl Packing {
    pub fn none(ty: Type) -> Self {
        Self { ty, order: Coords::new(), shape: Coords::new() }
    }

    /// The view whose last dim runs through `chain`, innermost first.
    pub fn joining(shape: &[usize], chain: &[usize], element: Type) -> Self {
        let mut order: Coords = (0..shape.len()).filter(|dim| !chain.contains(dim)).collect();
        let mut packed: Coords = order.iter().map(|&dim| shape[dim]).collect();
        packed.push(chain.iter().map(|&dim| shape[dim]).product());
        order.extend(chain.iter().rev().copied());
        Self { ty: vector_of(&packed, element), order, shape: shape.into() }
    }

    fn whole(ty: Type) -> Self {
        Self::joining(&shape_of(ty), &(0..ty.rank()).rev().collect::<Coords>(), ty.element())
    }

    /// Whether it leaves the lanes as they are.
    pub fn is_none(&self) -> bool {
        self.order.is_empty()
    }

    pub fn pack(&self, grid: &Grid) -> Grid {
        match self.is_none() {
            true => grid.clone(),
            false => grid.permuted(&self.order).reshaped(&shape_of(self.ty)),
        }
    }

    pub fn unpack(&self, grid: &Grid) -> Grid {
        let permuted: Coords = self.order.iter().map(|&dim| self.shape[dim]).collect();
        match self.is_none() {
            true => grid.clone(),
            false => grid.reshaped(&permuted).spread(&self.order, &self.shape),
        }
    }

    /// The totals of a reduction, over the dims `kept` of the view.
    pub fn totals(&self, acc: &Grid, kept: &[usize]) -> Grid {
        acc.reshaped(&kept.iter().map(|&dim| self.ty.shape()[dim] as usize).collect::<Coords>())
    }
}

/// The lanes of the register that `grid` starts in; `None` for a scalar or a constant.
fn register_length(ir: &Ir, grid: &Grid) -> Option<usize> {
    let source =
        grid.first_source().filter(|&it| ir.ty(it).is_vector() && ir.constant(it).is_none())?;
    Some(ir.ty(source).shape().iter().product::<i64>() as usize)
}

/// The length of the innermost dim that has several lanes, if there is a second such dim.
fn row_length(shape: &[usize]) -> Option<usize> {
    let mut long = shape.iter().rev().filter(|&&size| size > 1);
    long.next().copied().filter(|_| long.next().is_some())
}

impl Splitter<'_> {
    /// The view in which an elementwise op of type `ty` is computed: that in which one of its
    /// `operands` lies already, or, if they all need shuffles anyway, one long row.
    pub(super) fn packing(&self, ir: &Ir, ty: Type, operands: &[Grid]) -> Packing {
        let (shape, width) = (shape_of(ty), self.width(ty.element()));
        let Some(row) = row_length(&shape).filter(|_| !ty.is_scalable()) else {
            return Packing::none(ty);
        };
        let in_registers = || operands.iter().filter(|grid| register_length(ir, grid).is_some());
        let lanes = |chain: &Coords| chain.iter().map(|&dim| shape[dim]).product::<usize>();
        let chain = in_registers().map(Grid::chain).max_by_key(lanes).unwrap_or_default();
        let is_loose = |grid: &Grid| register_length(ir, grid) > Some(row);
        match chain[..] {
            [inner, _, ..] if shape[inner] % width != 0 => {
                Packing::joining(&shape, &chain, ty.element())
            }
            _ if 2 * row > width || lanes(&chain) > row => Packing::none(ty),
            _ if row <= SHORT_ROW && in_registers().any(is_loose) => Packing::whole(ty),
            _ if in_registers().count() > 0 && in_registers().all(is_loose) => Packing::whole(ty),
            _ => Packing::none(ty),
        }
    }

    /// The view of a reduction's `space` in which its totals fill registers, if its terms lie
    /// packed; and the dims of that view that stand for `kept`.
    pub(super) fn sum_packing(
        &self,
        ir: &Ir,
        space: Type,
        kept: &[usize],
        terms: &[Grid],
    ) -> (Packing, Vec<usize>) {
        let shape = shape_of(space);
        let row = row_length(&kept.iter().map(|&dim| shape[dim]).collect::<Coords>());
        let is_packed = |grid: &Grid| register_length(ir, grid).is_some() && grid.chain().len() > 1;
        let is_constant =
            |grid: &Grid| grid.first_source().is_some_and(|it| ir.constant(it).is_some());
        let suits = row.is_some_and(|row| 2 * row <= self.width(space.element()))
            && !space.is_scalable()
            && terms.iter().any(is_packed)
            && terms.iter().all(|grid| is_packed(grid) || is_constant(grid));
        if !suits {
            return (Packing::none(space), kept.into());
        }
        let chain: Coords = kept.iter().rev().copied().collect();
        (Packing::joining(&shape, &chain, space.element()), vec![shape.len() - kept.len()])
    }

    /// The view in which a loop carries a value of type `ty`, whose next value is `next`.
    pub(super) fn carried_packing(&self, ir: &Ir, ty: Type, next: Option<Value>) -> Packing {
        let is_short = |row| row <= SHORT_ROW && 2 * row <= self.width(ty.element());
        let step = next.and_then(|next| ir.defining_op(next));
        let suits = row_length(&shape_of(ty)).is_some_and(is_short)
            && !ty.is_scalable()
            && step.is_some_and(|op| ir.has(op, Traits::ELEMENTWISE));
        if suits { Packing::whole(ty) } else { Packing::none(ty) }
    }
}
