//! Tensors that are put together from others: the sizes of their results, and their assembly.

use crate::dialects::shaped::{self, Slice};
use crate::dialects::tensor::{Concat, Empty, Pad};
use crate::dialects::{affine, arith};
use crate::ir::{AffineExpr, Builder, DYNAMIC, Mixed, Mixeds, Type, Value, ValueMap, Values};

/// An empty tensor of type `ty`, with `size` giving the dims that the type does not.
pub fn empty_of(
    b: &mut Builder,
    ty: Type,
    mut size: impl FnMut(&mut Builder, usize) -> Mixed,
) -> Value {
    let mut sizes = Values::new();
    for dim in (0..ty.rank()).filter(|&dim| ty.shape()[dim] == DYNAMIC) {
        let size = size(b, dim);
        sizes.push(arith::value_of(b, size));
    }
    Empty::build(b, &sizes, ty).result(b)
}

/// `dest` with all of `part` put in at `offsets`.
pub fn place(b: &mut Builder, part: Value, dest: Value, offsets: &[Mixed]) -> Value {
    let sizes = Mixed::join(b.ty(part).shape(), &shaped::dynamic_sizes(b, part));
    shaped::insert_slice(b, part, dest, &Slice::new(offsets, &sizes))
}

/// The size of a dim of the result of `pad`.
pub fn padded_size(b: &mut Builder, pad: Pad, dim: usize) -> Mixed {
    let (source, low, high) = (pad.source(b), pad.mixed_low(b)[dim], pad.mixed_high(b)[dim]);
    let (inner, [x, y, z]) = (shaped::dim(b, source, dim), [0, 1, 2].map(AffineExpr::Dim));
    affine::apply(b, x + y + z, &[low, inner, high])
}

/// A `tensor.empty` with the type and sizes of the result of `pad`.
pub fn padded_empty(b: &mut Builder, pad: Pad) -> Value {
    empty_of(b, b.ty(pad.result(b)), |b, dim| padded_size(b, pad, dim))
}

/// The [value of the whole border](Pad::padding_value), for use outside the region of `pad`.
pub fn border(b: &mut Builder, pad: Pad) -> Option<Value> {
    let value = pad.padding_value(b)?;
    let Some(inside) = b.defining_op(value).filter(|&op| b.contains(pad, op)) else {
        return Some(value);
    };
    let copy = b.clone_op(inside, &mut ValueMap::default());
    Some(b.result(copy))
}

/// Where each input of `concat` starts in its result, and then where the last one ends.
pub fn concat_offsets(b: &mut Builder, concat: Concat) -> Mixeds {
    let (along, mut offsets) = (concat.dim(b) as usize, Mixeds::from_elem(0.into(), 1));
    for (position, input) in concat.inputs(b).into_iter().enumerate() {
        let size = shaped::dim(b, input, along);
        offsets.push(affine::add(b, offsets[position], size));
    }
    offsets
}

/// A `tensor.empty` with the type and sizes of the result of `concat`, which has these `offsets`.
pub fn concat_empty(b: &mut Builder, concat: Concat, offsets: &[Mixed]) -> Value {
    let (inputs, along) = (concat.inputs(b), concat.dim(b) as usize);
    empty_of(b, b.ty(concat.result(b)), |b, dim| {
        if dim == along { offsets[inputs.len()] } else { shaped::dim(b, inputs[0], dim) }
    })
}

/// The result of `concat`, by one insertion for each input.
pub fn from_concat(b: &mut Builder, concat: Concat) -> Value {
    let (starts, along) = (concat_offsets(b, concat), concat.dim(b) as usize);
    let empty = concat_empty(b, concat, &starts);
    concat.inputs(b).into_iter().zip(starts).fold(empty, |whole, (input, start)| {
        let mut offsets = Mixeds::from_elem(0.into(), b.ty(whole).rank());
        offsets[along] = start;
        place(b, input, whole, &offsets)
    })
}
