//! `tm_tensor.scatter` as a loop that updates one slice of the output on each trip, in place and
//! in order, so that repeated indices combine as they come.

use smallvec::smallvec;

use super::Pieces;
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::tm_tensor::Scatter;
use crate::dialects::{arith, scf, tensor};
use crate::ir::{Builder, Mixed, Mixeds, Type, Value, ValueMap};
use crate::transforms::tabulate::pointwise;

pub(super) fn decompose(b: &mut Builder, op: Scatter) -> Pieces {
    let (updates, output) = (op.inputs(b)[0], op.outputs(b)[0]);
    let (mut ops, mut sizes) = (vec![], typed_dims(b, updates));
    let count = std::mem::replace(&mut sizes[0], 1.into());
    let combine =
        |b: &mut Builder, pair: &[Value]| b.clone_body(b.body(op), pair, &mut ValueMap::default());
    let all = scf::For::create(b, 0.into(), count, 1.into(), &[output], |b, number, carried| {
        let (whole, to) = (carried[0], place(b, op, number));
        let mut from = Slice::leading(&sizes);
        from.offsets[0] = number.into();
        if sizes.iter().all(|&size| size == 1.into()) {
            let [from, to] = [&from.offsets, &to].map(|offsets| arith::values_of(b, offsets));
            let pair =
                [shaped::read_element(b, updates, &from), shaped::read_element(b, whole, &to)];
            let element = combine(b, &pair)[0];
            return smallvec![tensor::Insert::build(b, element, whole, &to).result(b)];
        }
        let units = std::iter::repeat_n(Mixed::Static(1), to.len() + 1 - sizes.len());
        let to = Slice::new(&to, &units.chain(sizes[1..].iter().copied()).collect::<Mixeds>());
        let shape = &b.ty(updates).shape()[1..];
        let new = shaped::extract_slice_as(b, updates, &from, shape);
        let old = shaped::extract_slice_as(b, whole, &to, shape);
        let combined = pointwise(b, &[new], &[old], combine)[0];
        ops.extend(b.defining_op(combined));
        smallvec![shaped::insert_slice(b, combined, whole, &to)]
    });
    Pieces { ops, results: b.results(all).into() }
}

/// Where update `number` starts in the output.
fn place(b: &mut Builder, op: Scatter, number: Value) -> Mixeds {
    let (indices, rank) = (op.inputs(b)[1], b.ty(op.outputs(b)[0]).rank());
    let mut offsets = Mixeds::from_elem(0.into(), rank);
    for (column, &dim) in (0..).zip(op.dimension_map(b).iter()) {
        let column = arith::index(b, column);
        let index = shaped::read_element(b, indices, &[number, column]);
        offsets[dim as usize] = arith::cast(b, index, Type::INDEX, true).into();
    }
    offsets
}
