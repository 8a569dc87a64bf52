//! `linalg.softmax` as a maximum, an exponential, a sum and a division.

use smallvec::smallvec;

use super::Pieces;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{self, Softmax};
use crate::dialects::scalar::Combiner;
use crate::dialects::{math, shaped};
use crate::ir::{AffineMap, Builder, Value};
use crate::transforms::fastmath;
use crate::transforms::structured::form::Form;
use crate::transforms::temporaries::{outcome, release, temporary};

/// The exponentials go to the output and are divided there, so the only temporaries are per row.
pub(super) fn decompose(b: &mut Builder, op: Softmax) -> Result<Pieces> {
    let (input, output, along) = (op.input(b), op.output(b), op.dimension(b) as usize);
    let (rank, element) = (b.ty(input).rank(), b.ty(input).element());
    if !element.is_float() {
        return Err(b.error(op, format!("`linalg.softmax` has no meaning for {element}")));
    }
    let all = AffineMap::identity(rank);
    let row = AffineMap::of_dims(rank, (0..rank).filter(|&dim| dim != along));
    let mut rows = shaped::dims(b, output);
    rows.remove(along);
    let (mut ops, mut buffers) = (vec![], vec![]);
    let mut reduce = |b: &mut Builder, source: Value, kind: Combiner| {
        let (start, buffer) =
            (arith::splat(b, kind.identity(element), element), temporary(b, input, &rows));
        let fill = linalg::fill(b, start, buffer);
        let form = Form::writing(vec![(source, all.clone())], (outcome(b, fill), row.clone()));
        let reduction = form.build(b, |b, elements| {
            smallvec![kind.combine_under(b, elements[0], elements[1], FastMath::REASSOC)]
        });
        buffers.push(buffer);
        (fill.0, reduction.0, (outcome(b, reduction), row.clone()))
    };
    let (fill, maximum, largest) = reduce(b, input, Combiner::MaxNumF);
    let form = Form::writing(vec![(input, all.clone()), largest], (output, all.clone()));
    let exp = form.build(b, |b, elements| {
        let shifted = b.value(&arith::SUBF, &elements[..2]);
        smallvec![b.value(&math::EXP, &[shifted])]
    });
    ops.extend([fill, maximum, exp.0]);
    let (fill, sum, total) = reduce(b, outcome(b, exp), Combiner::Add);
    let form = Form::writing(vec![total], (outcome(b, exp), all.clone()));
    let share =
        form.build(b, |b, elements| smallvec![b.value(&arith::DIVF, &[elements[1], elements[0]])]);
    ops.extend([fill, sum, share.0]);
    let flags = arith::fastmath(b, op);
    ops.iter().for_each(|&piece| fastmath::allow(b, piece, flags));
    buffers.into_iter().for_each(|buffer| release(b, buffer));
    Ok(Pieces::of(ops, outcome(b, share)))
}
