//! A transfer seen together with the `vector.mask` around it, so that one pattern serves both.

use crate::analysis::bounds::{self, Bounds, Sum, lane_count};
use crate::dialects::ub;
use crate::dialects::vector::{
    self, Mask, Transfer, TransferRead, TransferWrite, WHOLE, Window, mask_bounds,
};
use crate::ir::{Builder, Ir, Op, OpDef, Value};
use crate::transforms::masks::same_mask;

pub(super) fn may_transfer(def: &OpDef) -> bool {
    [TransferRead::DEF, TransferWrite::DEF, Mask::DEF].contains(&def)
}

pub(super) fn may_read(def: &OpDef) -> bool {
    may_transfer(def) && def != TransferWrite::DEF
}

pub(super) fn may_write(def: &OpDef) -> bool {
    may_transfer(def) && def != TransferRead::DEF
}

/// The transfer that `anchor` is or wraps. Most patterns can tell from this alone that they do not
/// match, before they make a [`Site`].
pub(super) fn transfer_at(ir: &Ir, anchor: Op) -> Option<Transfer> {
    ir.cast(ir.cast::<Mask>(anchor).map_or(Some(anchor), |mask| mask.only_op(ir))?)
}

pub(super) struct Site {
    /// The op that has the results: the transfer, or the `vector.mask` around it.
    pub anchor: Op,
    pub transfer: Transfer,
    /// Its mask is whichever one applies.
    pub window: Window,
}

impl Site {
    /// `None` also where two masks or a passthru apply.
    pub fn at(ir: &Ir, anchor: Op) -> Option<Self> {
        let (wrapper, transfer) = (ir.cast::<Mask>(anchor), transfer_at(ir, anchor)?);
        let mut window = transfer.window(ir);
        if let Some(wrapper) = wrapper {
            let own = window.mask.replace(wrapper.mask(ir));
            own.or(wrapper.passthru(ir)).is_none().then_some(())?;
        }
        let is_plain = ir.enclosing::<Mask>(anchor).is_none() && window.is_lanewise(ir);
        is_plain.then_some(Self { anchor, transfer, window })
    }

    pub fn read(ir: &Ir, anchor: Op) -> Option<Self> {
        transfer_at(ir, anchor)?.is_read(ir).then(|| Self::at(ir, anchor))?
    }

    pub fn write(ir: &Ir, anchor: Op) -> Option<Self> {
        (!transfer_at(ir, anchor)?.is_read(ir)).then(|| Self::at(ir, anchor))?
    }

    /// The write that made `tensor`.
    pub fn writer_of(ir: &Ir, tensor: Value) -> Option<Self> {
        Self::write(ir, ir.defining_op(tensor)?)
    }

    /// A read's padding, or the vector that a write stores.
    pub fn data(&self, ir: &Ir) -> Value {
        ir.cast::<TransferRead>(self.transfer.0).map_or(self.transfer.vector(ir), |r| r.padding(ir))
    }

    pub fn pads_with_poison(&self, ir: &Ir) -> bool {
        ir.defined_by::<ub::Poison>(self.data(ir)).is_some()
    }

    /// A transfer like this one through `window`, masked in the same style. Handles follow it.
    pub fn rebuild(&self, b: &mut Builder, mut window: Window, data: Value) -> Op {
        let outer = window.mask.take_if(|_| self.anchor != self.transfer.0);
        let new = match self.transfer.is_read(b) {
            true => window.read(b, data).0,
            false => window.write(b, data).0,
        };
        for (name, attr) in b.attrs(self.transfer).clone().iter() {
            if b.attr(new, name).is_none() {
                b.set_attr(new, name, attr.clone());
            }
        }
        b.forward(self.transfer, &[new]);
        vector::masked(b, new, outer)
    }

    pub fn replace(&self, b: &mut Builder, window: Window, data: Value) {
        let new = self.rebuild(b, window, data);
        b.replace_with(self.anchor, new);
    }

    /// Whether each lane stands for the same position in both.
    pub fn same_place(&self, ir: &Ir, other: &Self) -> bool {
        let (own, other) = (&self.window, &other.window);
        own.ty == other.ty
            && own.map == other.map
            && own.indices.iter().zip(&other.indices).all(|(&a, &b)| bounds::equal(ir, a, b))
    }

    /// Whether it touches every element that `other` does, each with the same lane.
    pub fn includes(&self, ir: &Ir, other: &Self) -> bool {
        let as_many = |own| other.window.mask.is_some_and(|other| same_mask(ir, own, other));
        self.same_place(ir, other) && self.window.mask.is_none_or(as_many)
    }

    /// The number of lanes along a dim of the base.
    pub fn lanes(&self, base_dim: usize) -> Sum {
        lane_count(self.window.extent_along(base_dim))
    }

    /// The mask's bound along a dim of the base, if it has one that may turn lanes off.
    pub fn bound(&self, ir: &Ir, base_dim: usize) -> Option<Sum> {
        let along = self.window.map.position_of(base_dim)?;
        let dim = Transfer::mask_dims(&self.window.map).iter().position(|&dim| dim == along)?;
        let bound = mask_bounds(ir, self.window.mask?)?[dim];
        (bound != WHOLE).then(|| bounds::sum(ir, bound))
    }

    /// Whether it touches every element of its base.
    pub fn covers_base(&self, ir: &Ir) -> bool {
        let Window { base, indices, mask, ty, .. } = &self.window;
        let facts = Bounds::new(ir);
        let covers = |(dim, &index): (usize, &Value)| {
            let size = bounds::dim(ir, *base, dim);
            ir.constant_int(index) == Some(0)
                && facts.at_most(&size, &self.lanes(dim))
                && self.bound(ir, dim).is_none_or(|bound| facts.at_most(&size, &bound))
        };
        let moves_along_base = !Transfer::mask_dims(&self.window.map).is_empty() && ty.rank() > 0;
        mask.is_none_or(|mask| moves_along_base && mask_bounds(ir, mask).is_some())
            && indices.iter().enumerate().all(covers)
    }
}
