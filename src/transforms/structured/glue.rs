//! Small helpers for the index arithmetic and slices that surround a transformed op.

use crate::analysis::bounds::{self};
use crate::analysis::effects;
use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{self, Structured, Transpose};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{arith, memref, tensor};
use crate::ir::{Builder, DYNAMIC, Edit, Ir, Mixed, Mixeds, Op, Traits, Type, Value};

/// Runs `change` as a transaction, and then erases the sizes, slices and casts that it left unused.
pub fn tidily<T>(ir: &mut Ir, change: impl FnOnce(&mut Ir) -> Result<T>) -> Result<T> {
    let mark = ir.begin();
    let outcome = change(ir);
    if outcome.is_err() {
        ir.rollback(mark);
        return outcome;
    }
    let mut pending = vec![];
    for edit in ir.edits_since(mark) {
        match *edit {
            Edit::Created(op) => pending.push(op),
            Edit::Operand(_, old) => pending.extend(ir.defining_op(old)),
            Edit::Erased(op) => pending.extend(definers(ir, op)),
            _ => {}
        }
    }
    while let Some(op) = pending.pop() {
        if !ir.is_erased(op) && is_glue(ir, op) && ir.is_unused(op) {
            pending.extend(definers(ir, op));
            ir.erase(op);
        }
    }
    ir.commit(mark);
    outcome
}

fn definers(ir: &Ir, op: Op) -> impl Iterator<Item = Op> {
    ir.operands(op).iter().filter_map(|&operand| ir.defining_op(operand))
}

fn is_glue(ir: &Ir, op: Op) -> bool {
    let gives_index = matches!(*ir.results(op), [only] if ir.ty(only).is_index());
    let is_trivial = ir.has(op, Traits::CONSTANT)
        || ir.has(op, Traits::VIEW)
        || ir.is::<tensor::Empty>(op)
        || ir.is::<tensor::Cast>(op);
    (gives_index || is_trivial) && ir.regions(op).is_empty() && effects::is_removable(ir, op)
}

/// `op` as a structured op, or the refusal to work on anything else.
pub fn as_structured(ir: &Ir, op: Op) -> Result<Structured> {
    ir.cast(op).ok_or_else(|| {
        ir.error(op, format!("`{}` is not a structured linalg op", ir.name(op)))
            .help("this works on `linalg.generic` and on named ops such as `linalg.matmul`")
    })
}

/// `list` with `filler` added until it has an entry for each of `op`'s `loops`.
pub fn one_for_each_loop<T: Clone>(
    ir: &Ir,
    op: Op,
    list: &[T],
    loops: usize,
    filler: T,
) -> Result<Vec<T>> {
    if list.len() > loops {
        let (given, plural) = (list.len(), if loops == 1 { "" } else { "s" });
        let message = format!("got {given} sizes, but `{}` has {loops} loop{plural}", ir.name(op));
        return Err(ir.error(op, message));
    }
    Ok(list.iter().cloned().chain(std::iter::repeat(filler)).take(loops).collect())
}

/// `order` followed by the positions below `count` that it leaves out.
pub fn completed_order(ir: &Ir, op: Op, order: &[usize], count: usize) -> Result<Vec<usize>> {
    if (0..order.len()).any(|at| order[at] >= count || order[..at].contains(&order[at])) {
        let message = format!("the order {order:?} must list distinct positions below {count}");
        return Err(ir.error(op, message));
    }
    Ok(order.iter().copied().chain((0..count).filter(|at| !order.contains(at))).collect())
}

/// The permutation that undoes `order`.
pub fn inverse_order(order: &[usize]) -> Vec<usize> {
    let mut inverse: Vec<usize> = (0..order.len()).collect();
    inverse.sort_by_key(|&at| order[at]);
    inverse
}

/// The size of a dim, static exactly if the type's is, so that a slice keeps that part of the type.
pub fn typed_dim(b: &mut Builder, value: Value, dim: usize) -> Mixed {
    let size = shaped::dim(b, value, dim);
    if b.ty(value).shape()[dim] == DYNAMIC { arith::value_of(b, size).into() } else { size }
}

pub fn typed_dims(b: &mut Builder, value: Value) -> Mixeds {
    (0..b.ty(value).rank()).map(|dim| typed_dim(b, value, dim)).collect()
}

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

/// Whether `value` is provably a multiple of `factor`.
pub fn is_multiple(ir: &Ir, value: Mixed, factor: Mixed) -> bool {
    let sum = bounds::sum(ir, value);
    match ir.constant_int(factor) {
        Some(factor) => bounds::is_multiple(ir, &sum, factor),
        None => sum.as_const() == Some(0) || sum == bounds::sum(ir, factor),
    }
}

/// Makes each `dim` of a result of `op` ask the destination, so that it does not keep `op` alive.
pub fn bypass_dims(ir: &mut Ir, op: Op, destinations: &[Value]) {
    for (position, &destination) in destinations.iter().enumerate().take(ir.results(op).len()) {
        ask_instead(ir, ir.results(op)[position], destination);
    }
}

/// Makes each `dim` of `value` ask `like`, which has the same sizes.
pub fn ask_instead(ir: &mut Ir, value: Value, like: Value) {
    ir.replace_uses_if(value, like, |ir, used| ir.is::<shaped::Dim>(used.op));
}
