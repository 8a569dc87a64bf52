//! Transfers, loads and stores: one access for each register.
//!
//! Each op is first read as a [`Block`] whose dims are in memory order, with its mask and its
//! bounds as one [`Gate`]. The block is cut along its contiguous dim, or else into single elements,
//! and the gate says for each piece whether it is off, on, or needs a mask. Short rows that follow
//! each other in memory are joined first.
//!
//! No lane that is off is written. One is read only by moving to a row that is on, and only where
//! its value may be anything, so no access leaves the elements that the op touches.

use super::gate::{Gate, Guard};
use super::grid::{Coords, Grid, Layout, Piece, shape_of};
use super::{Converted, Splitter};
use crate::diagnostic::Result;
use crate::dialects::vector::{self, Transfer};
use crate::dialects::{affine, arith, machine, memref, scf, shaped, ub};
use crate::ir::{AffineExpr, Attr, Builder, Dense, Ir, Mixed, Op, Type, Value, Values};

/// A block of a memref.
struct Block {
    base: Value,
    indices: Values,
    /// For each dim of the block, the memref's dim that it runs along. They ascend.
    dims: Coords,
    /// The block's shape, and its lanes' type.
    ty: Type,
    gate: Gate,
    nontemporal: bool,
    /// Whether each register's address is a multiple of its size.
    aligned: bool,
}

impl Block {
    /// The block of the trailing dims that `vector.load` and its kin access.
    fn minor(base: Value, indices: Values, ty: Type, gate: Gate) -> Option<Self> {
        let dims = (indices.len().checked_sub(ty.rank())?..indices.len()).collect();
        Some(Self { base, indices, dims, ty, gate, nontemporal: false, aligned: false })
    }

    /// The indices of the element at `at`, which may lie at a run-time position.
    fn address(&self, b: &mut Builder, at: &[Mixed]) -> Values {
        let mut indices = self.indices.clone();
        for (&dim, &offset) in self.dims.iter().zip(at).filter(|(_, offset)| **offset != 0.into()) {
            let index = affine::add(b, indices[dim].into(), offset);
            indices[dim] = arith::value_of(b, index);
        }
        indices
    }

    /// Where `piece` lies, but in the last row that is on if its own is off.
    fn nearest_row(&self, b: &mut Builder, layout: &Layout, piece: &Piece) -> Vec<Mixed> {
        let mut at = static_position(piece);
        for limit in self.gate.limits.iter().filter(|limit| turns_rows_off(limit, layout)) {
            if piece.at[limit.dim] as i64 >= limit.least {
                let nearest = [AffineExpr::Dim(0), AffineExpr::Dim(1) - 1];
                at[limit.dim] = affine::min(b, &nearest, &[at[limit.dim], limit.bound]);
            }
        }
        at
    }

    /// The dim of the block along which elements are neighbours in memory.
    fn contiguous_dim(&self, ir: &Ir) -> Option<usize> {
        let strides = ir.ty(self.base).strided()?.strides;
        let last = self.dims.len().checked_sub(1)?;
        (self.dims[last] + 1 == strides.len() && strides[self.dims[last]] == 1).then_some(last)
    }
}

/// Whether `limit` turns whole pieces off, but never the first.
fn turns_rows_off(limit: &super::gate::Limit, layout: &Layout) -> bool {
    let across = limit.dim == layout.dim && (layout.width > 1 || layout.scalable);
    limit.least >= 1 && !across && limit.dim < layout.shape.len()
}

fn static_position(piece: &Piece) -> Vec<Mixed> {
    piece.at.iter().map(|&position| Mixed::Static(position as i64)).collect()
}

impl Splitter<'_> {
    pub(super) fn memory(&mut self, b: &mut Builder, op: Op) -> Converted {
        if let Some(transfer) = b.cast::<Transfer>(op) {
            return self.transfer(b, transfer).map(Some);
        }
        let (base, indices, mask, data, stores) = if let Some(op) = b.cast::<vector::Load>(op) {
            (op.base(b), op.indices(b), None, op.result(b), false)
        } else if let Some(op) = b.cast::<vector::Store>(op) {
            (op.base(b), op.indices(b), None, op.value_to_store(b), true)
        } else if let Some(op) = b.cast::<vector::MaskedLoad>(op) {
            (op.base(b), op.indices(b), Some(op.mask(b)), op.pass_thru(b), false)
        } else if let Some(op) = b.cast::<vector::MaskedStore>(op) {
            (op.base(b), op.indices(b), Some(op.mask(b)), op.value_to_store(b), true)
        } else {
            return Ok(None);
        };
        let ty = b.ty(data);
        let block = Block::minor(base, indices, ty, self.gate(b, mask));
        // Other forms move one element that is itself a vector, or a row past the memref's rank.
        let Some(mut block) = block.filter(|_| b.ty(base).element() == ty.element()) else {
            return Ok(None);
        };
        if stores {
            block.nontemporal =
                b.cast::<vector::Store>(op).and_then(|op| op.nontemporal(b)) == Some(true);
            self.store(b, &block, &self.get(b, data))?;
            return Ok(Some(vec![]));
        }
        let off = if mask.is_some() { self.get(b, data) } else { Grid::splat(None, &shape_of(ty)) };
        Ok(Some(vec![self.load(b, &block, &off, false)?]))
    }

    fn transfer(&mut self, b: &mut Builder, transfer: Transfer) -> Result<Vec<Grid>> {
        let window = transfer.window(b);
        let (element, extents) = (b.ty(window.base).element(), vector::extents(window.ty));
        let whole_rows = extents.ends_with(&vector::extents(element));
        if element.element() != window.ty.element() || element.is_vector() && !whole_rows {
            let message = format!(
                "cannot move `{}` to or from elements of `{element}` in native code",
                window.ty
            );
            return Err(b
                .error(transfer, message)
                .help("use `vector.bitcast` on a transfer of the element type"));
        }
        let order = Transfer::mask_dims(&window.map);
        let stored: vector::Extents = order.iter().map(|&dim| extents[dim]).collect();
        let dims: Coords =
            order.iter().filter_map(|&dim| window.map.results()[dim].as_dim()).collect();
        let mut gate = self.gate(b, window.mask);
        if order.is_empty() {
            gate.masks.iter_mut().for_each(|mask| *mask = mask.reshaped(&[]));
        }
        for (at, _) in order.iter().enumerate().filter(|(_, dim)| !window.in_bounds[**dim]) {
            let size = shaped::dim(b, window.base, dims[at]);
            let room = affine::sub(b, size, window.indices[dims[at]].into());
            gate.limit(b, transfer.0, at, stored[at], room);
        }
        let ty = vector::type_of(&stored, window.ty.element());
        let aligned = machine::is_nontemporal(b, transfer.0);
        let block = Block {
            base: window.base,
            indices: window.indices,
            dims,
            ty,
            gate,
            nontemporal: aligned,
            aligned,
        };
        if element.is_vector() {
            return self.transfer_of_vectors(b, transfer, &block, &order);
        }
        let Some(read) = b.cast::<vector::TransferRead>(transfer.0) else {
            self.store(b, &block, &self.get(b, transfer.vector(b)).permuted(&order))?;
            return Ok(vec![]);
        };
        let padding = self.get(b, read.padding(b)).broadcast(&shape_of(ty));
        let as_scalars = super::contract::is_only_broadcast(b, read.vector(b));
        Ok(vec![self.load(b, &block, &padding, as_scalars)?.spread(&order, &shape_of(window.ty))])
    }

    /// A transfer on a memref of vectors moves whole elements.
    fn transfer_of_vectors(
        &mut self,
        b: &mut Builder,
        transfer: Transfer,
        block: &Block,
        order: &[usize],
    ) -> Result<Vec<Grid>> {
        let (element, shape) = (b.ty(block.base).element(), shape_of(transfer.vector_type(b)));
        let (inner, outer_rank) = (shape_of(element), shape.len() - element.rank());
        let order: Coords = order.iter().copied().chain(outer_rank..shape.len()).collect();
        let layout = Layout { width: 1, ..self.layout_along(block.ty, 0) };
        let mut loaded = vec![];
        for piece in layout.pieces() {
            let guard = self.guard(b, &block.gate, &layout, &piece)?;
            let indices = block.address(b, &static_position(&piece));
            if let Some(read) = b.cast::<vector::TransferRead>(transfer.0) {
                let padding = self.whole(b, read.padding(b))?;
                loaded.extend(
                    Grid::of(load_element(b, block.base, &indices, guard, padding), &inner).iter(),
                );
            } else {
                let part =
                    self.get(b, transfer.vector(b)).permuted(&order).block(&piece.at, &inner);
                let flat = Type::vector(&[element.shape().iter().product()], element.element());
                let flat = self.build(b, part.iter().collect(), flat)?;
                let part = vector::shape_cast(b, flat, element);
                store_element(b, block.base, &indices, guard, part);
            }
        }
        let stored_shape = [&layout.shape[..], &inner].concat();
        let read =
            transfer.is_read(b).then(|| Grid::new(&stored_shape, loaded).spread(&order, &shape));
        Ok(read.into_iter().collect())
    }

    /// Pieces along the contiguous dim, or single elements if there is none.
    fn access_layout(&self, ir: &Ir, block: &Block, as_scalars: bool) -> Result<Layout> {
        let contiguous = block.contiguous_dim(ir);
        let layout = self.layout_along(block.ty, contiguous.unwrap_or(0));
        match contiguous {
            Some(dim) if layout.dim == dim && (layout.scalable || !as_scalars) => Ok(layout),
            _ if layout.scalable => Err(self.not_scalable(ir)),
            _ => Ok(Layout { width: 1, ..layout }),
        }
    }

    /// `off` has the lanes for where the gate is closed.
    fn load(
        &mut self,
        b: &mut Builder,
        block: &Block,
        off: &Grid,
        as_scalars: bool,
    ) -> Result<Grid> {
        if let Some(rows) = self.load_joined_rows(b, block, off)? {
            return Ok(rows);
        }
        let (layout, element) = (self.access_layout(b, block, as_scalars)?, block.ty.element());
        // Where off lanes may hold anything, a row that may be off reads the last row that is on
        // instead. That moves the test out of the loop around, into the address.
        let mut gate = block.gate.clone();
        let may_clamp = off.is_poison() && gate.masks.is_empty();
        gate.limits.retain(|limit| !(may_clamp && turns_rows_off(limit, &layout)));
        let mut parts = vec![];
        for piece in layout.pieces() {
            let at = if may_clamp {
                block.nearest_row(b, &layout, &piece)
            } else {
                static_position(&piece)
            };
            let guard = self.guard(b, &gate, &layout, &piece)?;
            let (indices, ty) = (block.address(b, &at), layout.piece_type(&piece, element));
            let off = self.piece(b, off, &layout, &piece, element)?;
            parts.push(match guard {
                _ if !ty.is_vector() => load_element(b, block.base, &indices, guard, off),
                Guard::Closed => off,
                Guard::Open if let Some(mask) = self.ragged_mask(b, ty) => {
                    let off = ub::poison(b, b.ty(mask).with_element(element));
                    vector::MaskedLoad::build(b, block.base, &indices, mask, off).result(b)
                }
                Guard::Open => vector::Load::build(b, block.base, &indices, ty).result(b),
                _ => {
                    let mask = guard.value(b, ty.with_element(Type::I1));
                    vector::MaskedLoad::build(b, block.base, &indices, mask, off).result(b)
                }
            });
        }
        Ok(layout.assemble(parts))
    }

    /// A constant mask for a piece of type `ty` that would take three or more plain accesses, if
    /// the target masks them for free.
    fn ragged_mask(&self, b: &mut Builder, ty: Type) -> Option<Value> {
        let (lanes, has_bytes) = (ty.shape()[0] as u64, ty.element().bits() >= Some(8));
        (lanes.count_ones() > 2 && has_bytes && self.target.has("avx512bw")).then(|| {
            let register = Type::vector(&[lanes.next_power_of_two() as i64], Type::I1);
            vector::create_mask(b, &[(lanes as i64).into()], register)
        })
    }

    /// The same block with its last two dims as one, if its short rows follow each other in memory.
    fn with_joined_rows(&self, b: &mut Builder, block: &Block) -> Option<Block> {
        let (last, base) = (block.contiguous_dim(b)?, b.ty(block.base));
        let (outer, row) = (last.checked_sub(1)?, block.ty.shape()[last]);
        let are_adjacent = block.dims[outer] + 2 == base.rank()
            && base.shape()[base.rank() - 1] == row
            && base.strided()?.strides[base.rank() - 2] == row
            && b.constant_int(block.indices[base.rank() - 1]) == Some(0);
        let is_short = row < self.width(block.ty.element()) as i64 && !block.ty.is_scalable();
        (are_adjacent && is_short && block.gate.limits.iter().all(|limit| limit.dim != last))
            .then_some(())?;
        let single = (0..base.rank() - 2).map(|dim| dim..dim + 1);
        let groups: Vec<_> = single.chain(std::iter::once(base.rank() - 2..base.rank())).collect();
        let joined = shaped::collapse_shape(b, block.base, &groups);
        let mut indices = Values::from_slice(&block.indices[..base.rank() - 1]);
        let start = affine::apply(b, AffineExpr::Dim(0) * row, &[indices[base.rank() - 2].into()]);
        indices[base.rank() - 2] = arith::value_of(b, start);
        let mut shape = block.ty.shape()[..last].to_vec();
        shape[outer] *= row;
        let joined_shape: Coords = shape.iter().map(|&size| size as usize).collect();
        let masks = block.gate.masks.iter().map(|mask| mask.reshaped(&joined_shape)).collect();
        let mut gate = Gate { masks, limits: vec![] };
        for limit in &block.gate.limits {
            let scale = if limit.dim == outer { row } else { 1 };
            let bound = limit.times(b, scale, block.ty.shape()[limit.dim]);
            gate.limit(b, self.current, limit.dim, vector::Extent::fixed(shape[limit.dim]), bound);
        }
        let ty = Type::vector(&shape, block.ty.element());
        Some(Block { base: joined, indices, dims: block.dims[..last].into(), ty, gate, ..*block })
    }

    fn load_joined_rows(
        &mut self,
        b: &mut Builder,
        block: &Block,
        off: &Grid,
    ) -> Result<Option<Grid>> {
        let Some(joined) = self.with_joined_rows(b, block) else { return Ok(None) };
        let lanes = self.load(b, &joined, &off.reshaped(&shape_of(joined.ty)), false)?;
        Ok(Some(lanes.reshaped(&shape_of(block.ty))))
    }

    fn store(&mut self, b: &mut Builder, block: &Block, data: &Grid) -> Result<()> {
        if let Some(joined) = self.with_joined_rows(b, block) {
            return self.store(b, &joined, &data.reshaped(&shape_of(joined.ty)));
        }
        let layout = self.access_layout(b, block, false)?;
        for piece in layout.pieces() {
            let guard = self.guard(b, &block.gate, &layout, &piece)?;
            // A row that is off goes to one that is on: even with no lane on, a store to a page that was
            // never written takes hundreds of cycles.
            let at = block.nearest_row(b, &layout, &piece);
            let indices = block.address(b, &at);
            let part = self.piece(b, data, &layout, &piece, block.ty.element())?;
            match guard {
                _ if !b.ty(part).is_vector() => store_element(b, block.base, &indices, guard, part),
                Guard::Closed => {}
                Guard::Open if let Some(mask) = self.ragged_mask(b, b.ty(part)) => {
                    let (mut run, ty) = (data.run(&piece.at, layout.dim, piece.length), b.ty(mask));
                    run.resize(ty.shape()[0] as usize, None);
                    let part = self.build(b, run, ty.with_element(block.ty.element()))?;
                    vector::MaskedStore::build(b, block.base, &indices, mask, part);
                }
                Guard::Open => {
                    let store = vector::Store::build(b, part, block.base, &indices);
                    b.set_attr(store, "nontemporal", block.nontemporal.then(|| Attr::bool(true)));
                    let bytes = piece.length * Dense::element_bytes(block.ty);
                    b.set_attr(store, "alignment", block.aligned.then(|| Attr::i64(bytes as i64)));
                }
                _ => {
                    let mask = guard.value(b, layout.vector_type(&piece, Type::I1));
                    vector::MaskedStore::build(b, block.base, &indices, mask, part);
                }
            }
        }
        Ok(())
    }
}

/// Runs `access` if `guard`, which is for a single lane, is on. Otherwise the results are `off`.
pub(super) fn guarded(
    b: &mut Builder,
    guard: Guard,
    off: &[Value],
    access: impl FnOnce(&mut Builder) -> Values,
) -> Values {
    match guard {
        Guard::Closed => off.into(),
        Guard::Open => access(b),
        Guard::If(on) | Guard::Lanes(on) => {
            scf::If::create(b, on, &b.types(off), access, |_| off.into()).results(b)
        }
    }
}

fn load_element(
    b: &mut Builder,
    base: Value,
    indices: &[Value],
    guard: Guard,
    off: Value,
) -> Value {
    guarded(b, guard, &[off], |b| [memref::Load::build(b, base, indices).result(b)][..].into())[0]
}

fn store_element(b: &mut Builder, base: Value, indices: &[Value], guard: Guard, value: Value) {
    guarded(b, guard, &[], |b| {
        memref::Store::build(b, value, base, indices);
        Values::new()
    });
}
