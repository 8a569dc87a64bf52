//! `tm_tensor.scan` as one `linalg.generic` that reduces along the dim, and also writes each
//! partial result. Its other loops are parallel, so they can be tiled and vectorized.

use smallvec::smallvec;

use super::Pieces;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::linalg::{self, Index, IteratorType};
use crate::dialects::scalar::Combiner;
use crate::dialects::tm_tensor::Scan;
use crate::dialects::{affine, scf, shaped};
use crate::ir::{AffineMap, Builder, Ir, Mixed, Value, ValueMap};
use crate::transforms::structured::form::Form;

pub(super) fn decompose(b: &mut Builder, op: Scan) -> Pieces {
    let (input, outputs, along) = (op.inputs(b)[0], op.outputs(b), op.dimension(b) as usize);
    let (rank, element) = (b.ty(input).rank(), b.ty(input).element());
    let all = AffineMap::identity(rank);
    let row = AffineMap::of_dims(rank, (0..rank).filter(|&dim| dim != along));
    let (mut ops, mut start) = (vec![], outputs[1]);
    // From an identity, the first element needs no test of its own. An empty row keeps its start.
    let is_never_empty = b.ty(input).shape()[along] > 0;
    let identity = combiner(b, op).filter(|_| op.inclusive(b) && is_never_empty);
    if let Some(kind) = identity {
        let value = arith::splat(b, kind.identity(element), element);
        ops.push(linalg::fill(b, value, start).0);
        start = b.result(ops[0]);
    }
    let length = shaped::dim(b, input, along);
    let last = affine::sub(b, length, 1.into());
    let form = Form {
        inputs: vec![(input, all.clone())],
        iterators: IteratorType::implied_by(&row),
        inits: vec![(outputs[0], all), (start, row)],
    };
    let scan = form.build(b, |b, elements| {
        let (element, total) = (elements[0], elements[2]);
        let combine =
            |b: &mut Builder| b.clone_body(b.body(op), &[total, element], &mut ValueMap::default());
        let unless_at = |b: &mut Builder, end: Mixed, value: Value| {
            let (position, ty) = (Index::create(b, along), b.ty(value));
            let is_there = arith::compare(b, position, CmpIPredicate::Eq, end);
            let choice = scf::If::create(b, is_there, &[ty], |_| smallvec![value], combine);
            b.result(choice)
        };
        match (op.inclusive(b), identity) {
            (true, Some(_)) => smallvec![combine(b)[0]; 2],
            (true, None) => smallvec![unless_at(b, 0.into(), element); 2],
            (false, _) => smallvec![total, unless_at(b, last, total)],
        }
    });
    ops.push(scan.0);
    Pieces { ops, results: b.results(scan).into() }
}

/// The combiner that is all the region does, unless its flags rule out the identity.
fn combiner(ir: &Ir, op: Scan) -> Option<Combiner> {
    let (body, arguments) = (ir.body(op), ir.arguments(ir.body(op)));
    let &[only] = &ir.body_ops(body)[..] else { return None };
    let is_plain = arguments.iter().all(|argument| ir.operands(only).contains(argument))
        && ir.operands(ir.terminator(body)) == ir.results(only)
        && arith::fastmath(ir, only).is_empty();
    Combiner::of(ir.def(only)).filter(|_| is_plain)
}
