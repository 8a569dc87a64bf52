//! Making masks, and running ops under one.

use std::rc::Rc;

use crate::dialects::vector::{ConstantMask, CreateMask, Mask, Maskable, Transfer};
use crate::interpreter::decode::{Action, Decoder, Table};
use crate::interpreter::failure::{Run, Stop};
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::value::{Content, Lane};
use crate::ir::{Op, Shape, Type, Value};

pub static OPS: Table =
    &[(CreateMask::DEF, create_mask), (ConstantMask::DEF, constant_mask), (Mask::DEF, mask)];

/// Whether the `vector.mask`s around an op apply to it.
#[derive(Clone, Copy)]
pub struct OuterMask(bool);

impl OuterMask {
    pub const NONE: Self = Self(false);

    /// They apply if they have the shape of `ty`.
    pub fn fitting(d: &Decoder, op: Op, ty: Type) -> Self {
        let mask = d.enclosing::<Mask>(op).map(|outer| d.ty(outer.mask(d)));
        Self(mask == Some(ty.with_element(Type::I1)))
    }

    /// For an op that must not run unmasked.
    pub fn of(d: &Decoder, op: Op) -> Run<Self> {
        let (Some(_), Some(maskable)) = (d.enclosing::<Mask>(op), Maskable::of(d, op)) else {
            return Ok(Self::NONE);
        };
        let fitting = Self::fitting(d, op, (maskable.mask_type)(d, op));
        fitting
            .0
            .then_some(fitting)
            .ok_or_else(|| Stop::unsupported("does not fit the mask around it"))
    }

    /// Which lanes are on; `None` if no mask applies.
    pub fn lanes(self, m: &Machine) -> Option<Rc<[bool]>> {
        m.mask.clone().filter(|_| self.0)
    }

    /// As [`lanes`](Self::lanes), with the op's own mask too. That may be undefined in off lanes.
    pub fn and(self, m: &Machine, own: Option<Value>) -> Run<Option<Rc<[bool]>>> {
        let (outer, Some(own)) = (self.lanes(m), own) else { return Ok(self.lanes(m)) };
        let is_on = |(at, lane): (usize, &Lane)| Ok(is_on(&outer, at) && lane.is_true()?);
        m.lanes(own).iter().enumerate().map(is_on).collect::<Run<_>>().map(Some)
    }
}

#[inline]
pub fn is_on(mask: &Option<Rc<[bool]>>, lane: usize) -> bool {
    mask.as_ref().is_none_or(|mask| mask[lane])
}

/// For each lane of a transfer's vector, the lane of its mask that governs it.
pub fn transfer_mask_lanes(d: &Decoder, transfer: Transfer) -> Vec<usize> {
    let (shape, dims) =
        (d.shape(transfer.vector(d)), Transfer::mask_dims(&transfer.permutation_map(d)));
    let mask_shape: Shape = dims.iter().map(|&dim| shape[dim]).collect();
    let strides = grid::strides_along(shape.len(), &dims, &mask_shape);
    grid::offsets(&shape, &strides, 0).map(|lane| lane as usize).collect()
}

/// The mask that is on below `bounds`. A 0-D mask has one bound, as if it had one lane.
fn below(shape: &[i64], bounds: &[i64]) -> Rc<[Lane]> {
    let shape = if shape.is_empty() { &[1] } else { shape };
    let mut point = Shape::from_elem(0, shape.len());
    let lane = |_| {
        let is_on = point.iter().zip(bounds).all(|(index, bound)| index < bound);
        grid::advance(&mut point, shape);
        Lane::new(is_on.into())
    };
    (0..grid::count(shape)).map(lane).collect()
}

fn create_mask(d: &Decoder, op: Op) -> Run<Action> {
    let (shape, bounds) = (d.shape(d.result(op)), CreateMask(op).bounds(d));
    d.define_lanes(op, move |m| {
        let undefined =
            bounds.iter().map(|&bound| m.lane(bound)).find(|lane| lane.undefined.is_some());
        match undefined {
            Some(lane) => Ok(vec![lane; grid::count(&shape)].into()),
            None => Ok(below(&shape, &m.indices(&bounds)?)),
        }
    })
}

fn constant_mask(d: &Decoder, op: Op) -> Run<Action> {
    let mut bounds = Shape::from_slice(&ConstantMask(op).mask_dim_sizes(d));
    for (bound, _) in
        bounds.iter_mut().zip(d.result_type(op).scalable_dims()).filter(|(_, is)| **is)
    {
        *bound = bound.saturating_mul(d.program.options.vscale);
    }
    let lanes = below(&d.shape(d.result(op)), &bounds);
    d.define_lanes(op, move |_| Ok(lanes.clone()))
}

fn mask(d: &Decoder, op: Op) -> Run<Action> {
    let (own, body) = (Mask(op).mask(d), d.block(d.body(op)));
    let outer = OuterMask::fitting(d, op, d.ty(own));
    let passthrus: Vec<_> =
        d.results(op).iter().map(|&result| Mask(op).passthru_of(d, result)).collect();
    let mask_lanes = match Mask(op).only_read(d) {
        Some(read) => transfer_mask_lanes(d, Transfer(read.into())),
        None => (0..d.lane_count(own)).collect(),
    };
    d.define_all(op, move |m| {
        let combined = outer.and(m, Some(own))?;
        let saved = std::mem::replace(&mut m.mask, combined);
        let mut results = m.enter(&body, [])?;
        let on = std::mem::replace(&mut m.mask, saved);
        for (result, passthru) in results.iter_mut().zip(&passthrus) {
            let (Content::Vector(lanes), Some(passthru)) = (result, *passthru) else { continue };
            if mask_lanes.len() != lanes.len() {
                return Err(Stop::unsupported("has a passthru that its mask does not fit"));
            }
            for (at, (lane, &kept)) in
                Rc::make_mut(lanes).iter_mut().zip(m.lanes(passthru)).enumerate()
            {
                *lane = if is_on(&on, mask_lanes[at]) { *lane } else { kept };
            }
        }
        Ok(results)
    })
}
