//! Tensors that are defined element by element, as ops that write to a destination.

use crate::dialects::linalg::{self, Generic, IteratorType};
use crate::dialects::{arith, scf, shaped, tensor};
use crate::ir::{AffineMap, Builder, Mixed, Op, Type, Value, ValueMap, Values};

/// The results of a `linalg.generic` that takes each operand element for element.
pub fn pointwise(
    b: &mut Builder,
    inputs: &[Value],
    inits: &[Value],
    body: impl FnOnce(&mut Builder, &[Value]) -> Values,
) -> Values {
    let rank = b.ty(inits[0]).rank();
    let maps = vec![AffineMap::identity(rank); inputs.len() + inits.len()];
    let op = Generic::create(b, inputs, inits, maps, vec![IteratorType::Parallel; rank], body);
    b.results(op).into()
}

/// `dest` with each element computed from its indices.
pub fn tabulate(
    b: &mut Builder,
    dest: Value,
    element: impl FnOnce(&mut Builder, &[Value]) -> Value,
) -> Value {
    let rank = b.ty(dest).rank();
    pointwise(b, &[], &[dest], |b, _| {
        let indices: Values = (0..rank).map(|dim| linalg::Index::create(b, dim)).collect();
        [element(b, &indices)][..].into()
    })[0]
}

/// What `inits` become when `body` has run at each point below `sizes`, in row-major order. It gets
/// the point and the values so far.
pub fn for_each_point(
    b: &mut Builder,
    sizes: &[Mixed],
    inits: &[Value],
    body: &dyn Fn(&mut Builder, &[Value], &[Value]) -> Values,
) -> Values {
    let Some((&size, inner)) = sizes.split_first() else { return body(b, &[], inits) };
    let trip = |b: &mut Builder, index: Value, carried: &[Value]| {
        for_each_point(b, inner, carried, &|b, rest, carried| {
            body(b, &[&[index], rest].concat(), carried)
        })
    };
    if size == Mixed::Static(1) {
        let zero = arith::index(b, 0);
        return trip(b, zero, inits);
    }
    let all = scf::For::create(b, 0.into(), size, 1.into(), inits, trip);
    b.results(all).into()
}

/// `dest` with what the region of `op` gives for each position.
pub fn from_region(b: &mut Builder, op: Op, dest: Value) -> Value {
    let body = b.body(op);
    tabulate(b, dest, |b, indices| b.clone_body(body, indices, &mut ValueMap::default())[0])
}

/// The result of `op`, by one insertion for each element.
pub fn from_elements(b: &mut Builder, op: tensor::FromElements) -> Value {
    let ty = b.ty(op.result(b));
    let mut tensor = tensor::Empty::build(b, &[], ty).result(b);
    for (element, mut position) in op.elements(b).into_iter().zip(0..) {
        let mut indices = Values::new();
        for size in ty.shape().iter().rev() {
            indices.insert(0, arith::index(b, position % size));
            position /= size;
        }
        tensor = tensor::Insert::build(b, element, tensor, &indices).result(b);
    }
    tensor
}

/// `dest` with the result of `op`. Its region runs only for the border: elsewhere it may read out
/// of bounds.
pub fn from_pad(b: &mut Builder, op: tensor::Pad, dest: Value) -> Value {
    let (source, low, body) = (op.source(b), op.mixed_low(b), b.body(op));
    let (sizes, element) = (shaped::dims(b, source), b.ty(dest).element());
    let (low, sizes) = (arith::values_of(b, &low), arith::values_of(b, &sizes));
    tabulate(b, dest, |b, indices| {
        let (mut inside, mut inner) = (arith::int(b, 1, Type::I1), Values::new());
        for (dim, &index) in indices.iter().enumerate() {
            inner.push(b.value(&arith::SUBI, &[index, low[dim]]));
            let fits = arith::compare(b, inner[dim], arith::CmpIPredicate::Ult, sizes[dim]);
            inside = b.value(&arith::ANDI, &[inside, fits]);
        }
        let kept = |b: &mut Builder| [shaped::read_element(b, source, &inner)][..].into();
        let choice = scf::If::create(b, inside, &[element], kept, |b| {
            b.clone_body(body, indices, &mut ValueMap::default())
        });
        b.result(choice)
    })
}
