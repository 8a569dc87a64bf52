//! Reductions and products. Lanes are combined in row-major order, onto the start value.

use std::rc::Rc;

use super::masks::{OuterMask, is_on};
use crate::dialects::machine::Dot;
use crate::dialects::math;
use crate::dialects::scalar::{Combiner, Context, integer};
use crate::dialects::vector::{Contract, MultiReduction, OuterProduct, Reduction, Scan};
use crate::interpreter::decode::{Action, Decoder, Table};
use crate::interpreter::failure::Run;
use crate::interpreter::grid;
use crate::interpreter::machine::Machine;
use crate::interpreter::ops::elementwise::{extension, operation};
use crate::interpreter::value::{Content, Lane, Operation};
use crate::interpreter::view::Element;
use crate::ir::{Op, Shape, Type, Value};

pub static OPS: Table = &[
    (Reduction::DEF, |d, op| {
        let view = Reduction(op);
        reduce(d, op, view.kind(d), view.vector(d), view.acc(d), &[])
    }),
    (MultiReduction::DEF, |d, op| {
        let view = MultiReduction(op);
        reduce(d, op, view.kind(d), view.source(d), Some(view.acc(d)), &view.kept_dims(d))
    }),
    (Scan::DEF, scan),
    (Contract::DEF, contract),
    (OuterProduct::DEF, outer_product),
    (Dot::DEF, dot),
];

/// The element type of `op`'s result, and how `kind` combines it.
fn combining(d: &Decoder, op: Op, kind: Combiner) -> Run<(Type, Operation)> {
    let element = Element::new(d.result_type(op).element())?.ty;
    Ok((element, operation(kind.def(element), Context::uniform(element)).under(d.freedoms(op))))
}

fn reduce(
    d: &Decoder,
    op: Op,
    kind: Combiner,
    source: Value,
    start: Option<Value>,
    kept: &[usize],
) -> Run<Action> {
    let ((element, combine), shape) = (combining(d, op, kind)?, d.shape(source));
    let kept_shape: Shape = kept.iter().map(|&dim| shape[dim]).collect();
    let strides = grid::strides_along(shape.len(), kept, &kept_shape);
    let (identity, mask) = ([Lane::new(kind.identity(element))], OuterMask::of(d, op)?);
    d.define_lanes(op, move |m| {
        let mut result = Rc::<[Lane]>::from(start.map_or(&identity[..], |start| m.lanes(start)));
        let (totals, on) = (Rc::make_mut(&mut result), mask.lanes(m));
        m.charge(m.lanes(source).len())?;
        for (at, (total, &lane)) in
            grid::offsets(&shape, &strides, 0).zip(m.lanes(source)).enumerate()
        {
            if is_on(&on, at) {
                totals[total as usize] = combine.apply([totals[total as usize], lane], m)?;
            }
        }
        Ok(result)
    })
}

/// An inclusive scan starts from the first lanes, and an exclusive one from the initial value.
fn scan(d: &Decoder, op: Op) -> Run<Action> {
    let (source, initial, inclusive) =
        (Scan(op).source(d), Scan(op).initial_value(d), Scan(op).inclusive(d));
    let ((_, combine), shape) = (combining(d, op, Scan(op).kind(d))?, d.shape(source));
    let dim = Scan(op).reduction_dim(d) as usize;
    let (length, stride) = (shape[dim] as usize, grid::row_major(&shape)[dim] as usize);
    d.define_all(op, move |m| {
        let (input, mut last) = (m.lanes(source), m.lanes(initial).to_vec());
        m.charge(input.len())?;
        let mut lanes = Vec::with_capacity(input.len());
        for at in 0..input.len() {
            let total = &mut last[at / (length * stride) * stride + at % stride];
            *total = match (at / stride % length == 0, inclusive) {
                (true, true) => input[at],
                (true, false) => *total,
                (false, true) => combine.apply([*total, input[at]], m)?,
                (false, false) => combine.apply([*total, input[at - stride]], m)?,
            };
            lanes.push(*total);
        }
        Ok([lanes, last].map(|lanes| Content::Vector(lanes.into())))
    })
}

fn contract(d: &Decoder, op: Op) -> Run<Action> {
    let (view, mask) = (Contract(op), OuterMask::of(d, op)?);
    let (element, combine) = combining(d, op, view.combiner(d))?;
    let (_, multiply) = combining(d, op, Combiner::Mul)?;
    let space = d.program.shape(crate::dialects::vector::type_of(&view.space(d), element));
    let ([lhs, rhs, acc], dims) = ([view.lhs(d), view.rhs(d), view.acc(d)], view.operand_dims(d));
    let strides = [(lhs, 0), (rhs, 1), (acc, 2)]
        .map(|(value, at)| grid::strides_along(space.len(), &dims[at], &d.shape(value)));
    let factor = |value| {
        Element::new(d.ty(value).element()).map(|from| (value, extension(from.ty, element)))
    };
    let factors = [factor(lhs)?, factor(rhs)?];
    let extended = |m: &Machine, (value, extend): (Value, Option<Operation>)| -> Run<Vec<Lane>> {
        m.lanes(value)
            .iter()
            .map(|&lane| extend.map_or(Ok(lane), |extend| extend.apply([lane], m)))
            .collect()
    };
    d.define_lanes(op, move |m| {
        m.charge(grid::count(&space))?;
        let (lhs, rhs, on) = (extended(m, factors[0])?, extended(m, factors[1])?, mask.lanes(m));
        let mut result = Rc::<[Lane]>::from(m.lanes(acc));
        let totals = Rc::make_mut(&mut result);
        let [left, right, total] =
            [0, 1, 2].map(|at| grid::offsets(&space, &strides[at], 0).map(|at| at as usize));
        for (at, ((left, right), total)) in left.zip(right).zip(total).enumerate() {
            if is_on(&on, at) {
                let product = multiply.apply([lhs[left], rhs[right]], m)?;
                totals[total] = combine.apply([totals[total], product], m)?;
            }
        }
        Ok(result)
    })
}

fn outer_product(d: &Decoder, op: Op) -> Run<Action> {
    let (view, mask) = (OuterProduct(op), OuterMask::of(d, op)?);
    let (lhs, rhs, acc) = (view.lhs(d), view.rhs(d), view.acc(d));
    let (element, combine) = combining(d, op, view.combiner(d))?;
    let (_, multiply) = combining(d, op, Combiner::Mul)?;
    let is_fused = element.is_float() && view.combiner(d) == Combiner::Add;
    let fused = operation(&math::FMA, Context::uniform(element)).under(d.freedoms(op));
    d.define_lanes(op, move |m| {
        let on = mask.lanes(m);
        let pairs = m.lanes(lhs).iter().flat_map(|&x| m.lanes(rhs).iter().map(move |&y| [x, y]));
        let lane = |(at, [x, y]): (usize, [Lane; 2])| match acc.map(|acc| m.lanes(acc)[at]) {
            total if !is_on(&on, at) => Ok(total.unwrap_or(m.undefined())),
            Some(total) if is_fused => fused.apply([x, y, total], m),
            Some(total) => combine.apply([total, multiply.apply([x, y], m)?], m),
            None => multiply.apply([x, y], m),
        };
        pairs.enumerate().map(lane).collect()
    })
}

fn flushed(number: f32) -> f32 {
    if number.is_subnormal() { 0f32.copysign(number) } else { number }
}

fn dot(d: &Decoder, op: Op) -> Run<Action> {
    let (acc, lhs, rhs) = (Dot(op).acc(d), Dot(op).lhs(d), Dot(op).rhs(d));
    let (group, unsigned) = (Dot::group(d.ty(lhs).element()), Dot(op).unsigned_lhs(d).is_some());
    let signed = move |lane: &Lane| integer::signed(lane.bits, 32 / group as u32) as u128;
    let is_float = d.ty(acc).element().is_float();
    let add_product = move |total: Lane, (x, y): (&Lane, &Lane)| {
        let bits = if is_float {
            let [x, y, total] = [x.bits << 16, y.bits << 16, total.bits]
                .map(|it| flushed(f32::from_bits(it as u32)));
            flushed(x.mul_add(y, total)).to_bits().into()
        } else {
            let left = if unsigned { x.bits } else { signed(x) };
            total.bits.wrapping_add(signed(y).wrapping_mul(left)) & integer::ones(32)
        };
        Lane { bits, undefined: total.undefined.or(x.undefined).or(y.undefined), drift: None }
    };
    d.define_lanes(op, move |m| {
        let groups = m.lanes(lhs).chunks(group).zip(m.lanes(rhs).chunks(group));
        Ok(groups
            .zip(m.lanes(acc))
            .map(|((xs, ys), &total)| xs.iter().zip(ys).rev().fold(total, add_product))
            .collect())
    })
}
