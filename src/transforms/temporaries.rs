//! Making, filling and releasing the tensors and buffers that a transform adds.

use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{self, Transpose};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{memref, tensor};
use crate::ir::{Builder, DYNAMIC, Ir, Mixed, Op, Type, Value};

/// A slice of `whole`. Of a `tensor.empty` that is a smaller one.
pub fn part_of(b: &mut Builder, whole: Value, slice: &Slice) -> Value {
    if b.defined_by::<tensor::Empty>(whole).is_some() {
        return empty(b, b.ty(whole), &slice.sizes);
    }
    shaped::extract_slice(b, whole, slice)
}

/// A `tensor.empty` like `model` but for its sizes.
pub fn empty(b: &mut Builder, model: Type, sizes: &[Mixed]) -> Value {
    let (shape, dynamic) = Mixed::split(sizes);
    tensor::Empty::build(b, &dynamic, shaped::with_shape(model, &shape)).result(b)
}

/// Uninitialised storage with the elements of `model`, and a tensor if that is one.
pub fn temporary(b: &mut Builder, model: Value, sizes: &[Mixed]) -> Value {
    let (is_tensor, element) = (b.ty(model).is_tensor(), b.ty(model).element());
    if is_tensor { tensor::empty(b, sizes, element) } else { memref::alloc(b, sizes, element) }
}

/// Ends the life of a [`temporary`].
pub fn release(b: &mut Builder, temporary: Value) {
    if b.ty(temporary).is_memref() {
        memref::Dealloc::build(b, temporary);
    }
}

/// Where the data of an op's only init is afterwards: its result, or else the memref itself.
pub fn outcome(ir: &Ir, op: impl Into<Op>) -> Value {
    let op = op.into();
    let init = || ir.operands(op)[Destination::operands(ir, op).start];
    ir.results(op).first().copied().unwrap_or_else(init)
}

/// Dim `i` of `init` gets dim `order[i]` of `source`. Canonicalization keeps such a copy.
pub fn permuted_copy(b: &mut Builder, source: Value, init: Value, order: &[usize]) -> Op {
    if order.is_sorted() {
        linalg::copy(b, source, init).0
    } else {
        Transpose::create(b, source, init, order).0
    }
}

/// Pads the end of each dim. `known` gives sizes of the result that the types do not show.
pub fn pad_high(
    b: &mut Builder,
    source: Value,
    high: &[Mixed],
    fill: Value,
    known: &[i64],
) -> tensor::Pad {
    let size = |(dim, (&size, more)): (usize, (&i64, &Mixed))| {
        let inferred = shaped::sum(size, more.as_static().unwrap_or(DYNAMIC));
        known.get(dim).copied().filter(|_| inferred == DYNAMIC).unwrap_or(inferred)
    };
    let shape: Vec<i64> = b.ty(source).shape().iter().zip(high).enumerate().map(size).collect();
    tensor::Pad::create(b, source, &vec![Mixed::Static(0); high.len()], high, fill, &shape)
}
