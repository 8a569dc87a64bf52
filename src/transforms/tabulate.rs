//! Tensors that are defined element by element, as ops that write to a destination.

use crate::dialects::linalg::{self, Generic, IteratorType};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{affine, arith, scf, tensor};
use crate::ir::{AffineExpr, AffineMap, Builder, Mixed, Op, Type, Value, ValueMap, Values};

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

/// Gets a point and the values so far, and gives the next values.
type AtPoint<'a> = dyn Fn(&mut Builder, &[Value], &[Value]) -> Values + 'a;

/// What `inits` become when `body` has run at each point below `sizes`, in row-major order.
pub fn for_each_point(b: &mut Builder, sizes: &[Mixed], inits: &[Value], body: &AtPoint) -> Values {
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
    let place = Slice::new(&low, &shaped::dims(b, source));
    tabulate(b, dest, |b, indices| {
        element_of_part(b, source, &place, indices, |b| {
            b.clone_body(body, indices, &mut ValueMap::default())[0]
        })
    })
}

/// The element of `part` that lies at `indices` if it is put at `place`, or else what `otherwise`
/// builds. The strides must be constant and positive.
pub fn element_of_part(
    b: &mut Builder,
    part: Value,
    place: &Slice,
    indices: &[Value],
    otherwise: impl FnOnce(&mut Builder) -> Value,
) -> Value {
    let (offsets, sizes) = (arith::values_of(b, &place.offsets), arith::values_of(b, &place.sizes));
    let (mut inside, mut inner) = (arith::int(b, 1, Type::I1), Values::new());
    for (dim, &index) in indices.iter().enumerate() {
        let mut own = b.value(&arith::SUBI, &[index, offsets[dim]]);
        if let Some(stride @ 2..) = place.strides[dim].as_static() {
            let gap = affine::apply(b, AffineExpr::Dim(0).modulo(stride), &[own.into()]);
            let is_on = arith::compare(b, gap, arith::CmpIPredicate::Eq, 0);
            let step = affine::apply(b, AffineExpr::Dim(0).floor_div(stride), &[own.into()]);
            (inside, own) = (b.value(&arith::ANDI, &[inside, is_on]), arith::value_of(b, step));
        }
        let fits = arith::compare(b, own, arith::CmpIPredicate::Ult, sizes[dim]);
        inside = b.value(&arith::ANDI, &[inside, fits]);
        inner.push(own);
    }
    let (ty, all) = (b.ty(part), || (0..inner.len()).collect());
    let kept = if ty.rank() < inner.len() { place.kept_dims(ty.shape()) } else { None };
    let inner: Values = kept.unwrap_or_else(all).into_iter().map(|dim| inner[dim]).collect();
    let read = |b: &mut Builder| [shaped::read_element(b, part, &inner)][..].into();
    let choice = scf::If::create(b, inside, &[ty.element()], read, |b| [otherwise(b)][..].into());
    b.result(choice)
}
