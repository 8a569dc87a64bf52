//! Gathers and scatters.

use super::gate::{Gate, Guard};
use super::grid::{Grid, Layout};
use super::memory::guarded;
use super::packing::Packing;
use super::{Converted, Splitter};
use crate::dialects::{arith, memref, shaped, vector};
use crate::ir::{Builder, Op, Type, Value, Values};

impl Splitter<'_> {
    pub(super) fn indexed(&mut self, b: &mut Builder, op: Op) -> Converted {
        // `data` is what is stored, or what a gather gives in off lanes.
        let (base, start, offsets, mask, data) = if let Some(op) = b.cast::<vector::Gather>(op) {
            (op.base(b), op.offsets(b), op.indices(b), op.mask(b), op.pass_thru(b))
        } else if let Some(op) = b.cast::<vector::Scatter>(op) {
            (op.base(b), op.offsets(b), op.indices(b), op.mask(b), op.value_to_store(b))
        } else {
            return Ok(None);
        };
        let (gathers, ty, offset_type) =
            (b.is::<vector::Gather>(op), b.ty(data), b.ty(offsets).element());
        let (mut gate, mut offsets, mut data) =
            (self.gate(b, Some(mask)), self.get(b, offsets), self.get(b, data));
        let (mut layout, mut packing) = (self.layout_along(ty, ty.rank() - 1), Packing::none(ty));
        if gathers {
            // Only a scatter must keep the order of its lanes.
            packing = self.packing(b, ty, std::slice::from_ref(&offsets));
            if !packing.is_none() {
                let is_open = gate.limits.is_empty() && gate.masks.is_empty();
                let masks = (!is_open).then(|| packing.pack(&self.get(b, mask)));
                gate = Gate { limits: vec![], masks: masks.into_iter().collect() };
                (offsets, data) = (packing.pack(&offsets), packing.pack(&data));
            }
            layout = self.layout(packing.ty, std::slice::from_ref(&offsets));
        }
        if !b.ty(base).is_row_major() {
            if layout.scalable {
                return Err(self.not_scalable(b));
            }
            layout = Layout { width: 1, ..layout };
        }
        let mut parts = vec![];
        for piece in layout.pieces() {
            let guard = self.guard(b, &gate, &layout, &piece)?;
            let offset = self.piece(b, &offsets, &layout, &piece, offset_type)?;
            let part = self.piece(b, &data, &layout, &piece, ty.element())?;
            let off = if gathers { &[part][..] } else { &[] };
            if !b.ty(part).is_vector() || matches!(guard, Guard::Closed) {
                parts.extend(guarded(b, guard, off, |b| {
                    let indices = element_at(b, base, &start, offset);
                    let access = match gathers {
                        true => memref::Load::build(b, base, &indices).0,
                        false => memref::Store::build(b, part, base, &indices).0,
                    };
                    b.results(access).into()
                }));
                continue;
            }
            let mask = guard.value(b, layout.vector_type(&piece, Type::I1));
            if gathers {
                parts.push(vector::Gather::build(b, base, &start, offset, mask, part).result(b));
            } else {
                vector::Scatter::build(b, base, &start, offset, mask, part, None);
            }
        }
        Ok(Some(
            gathers
                .then(|| packing.unpack(&layout.assemble(parts)))
                .into_iter()
                .collect::<Vec<Grid>>(),
        ))
    }
}

/// The indices of the element `offset` places after `start`, in row-major order.
fn element_at(b: &mut Builder, base: Value, start: &[Value], offset: Value) -> Values {
    let mut carry = arith::cast(b, offset, Type::INDEX, true);
    let mut indices = Values::from_slice(start);
    for (dim, index) in indices.iter_mut().enumerate().rev() {
        *index = b.value(&arith::ADDI, &[*index, carry]);
        if dim > 0 {
            let size = shaped::dim(b, base, dim);
            let size = arith::value_of(b, size);
            carry = b.value(&arith::FLOORDIVSI, &[*index, size]);
            let passed = b.value(&arith::MULI, &[carry, size]);
            *index = b.value(&arith::SUBI, &[*index, passed]);
        }
    }
    indices
}
