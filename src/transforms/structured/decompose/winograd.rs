//! The Winograd transforms as products with constant matrices.
//!
//! The matrices are those that MLIR uses, so that each transform alone gives the same numbers.

use smallvec::smallvec;

use super::Pieces;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{
    self, Winograd, WinogradFilterTransform, WinogradInputTransform, WinogradOutputTransform,
};
use crate::dialects::scalar::{Combiner, float};
use crate::ir::AffineExpr::{self, Dim};
use crate::ir::{AffineMap, Builder, Dense, Ir, Op, Type, Value};
use crate::transforms::structured::form::Form;
use crate::transforms::temporaries::outcome;

/// Rows of numerators over one denominator.
type Matrix = (&'static [&'static [i8]], f64);

const UNCHANGED: Matrix = (&[&[1]], 1.0);

#[rustfmt::skip]
fn matrix(stage: Stage, fmr: Winograd) -> Matrix {
    use {Stage::*, Winograd::*};
    match (stage, fmr) {
        (Filter, F2x3) => (&[&[-2, 0, 0], &[1, -1, 1], &[1, 1, 1], &[0, 0, 2]], 2.0),
        (Input, F2x3) => (&[&[-1, 0, 1, 0], &[0, -1, 1, 0], &[0, 1, 1, 0], &[0, -1, 0, 1]], 1.0),
        (Output, F2x3) => (&[&[1, 1, 1, 0], &[0, -1, 1, 1]], 1.0),
        (Filter, F4x3) => (&[
            &[12, 0, 0], &[-4, 4, -4], &[-4, -4, -4], &[1, -2, 4], &[1, 2, 4], &[0, 0, 12],
        ], 12.0),
        (Input, F4x3) => (&[
            &[4, 0, -5, 0, 1, 0], &[0, 4, -4, -1, 1, 0], &[0, -4, -4, 1, 1, 0],
            &[0, 4, -2, -4, 2, 0], &[0, -4, -2, 4, 2, 0], &[0, 4, 0, -5, 0, 1],
        ], 16.0),
        (Output, F4x3) => (&[
            &[4, 8, 8, 4, 4, 0], &[0, -8, 8, -8, 8, 0],
            &[0, 8, 8, 16, 16, 0], &[0, -8, 8, -32, 32, 16],
        ], 1.0),
        (Filter, F2x5) => (&[
            &[60, 0, 0, 0, 0], &[10, -10, 10, -10, 10], &[-10, -10, -10, -10, -10],
            &[-16, 8, -4, 2, -1], &[1, 2, 4, 8, 16], &[0, 0, 0, 0, 60],
        ], 60.0),
        (Input, F2x5) => (&[
            &[2, 3, -4, -3, 2, 0], &[0, 2, 1, -5, 2, 0], &[0, -2, -5, -1, 2, 0],
            &[0, 4, -2, -4, 2, 0], &[0, -2, -4, 2, 4, 0], &[0, 2, 3, -4, -3, 2],
        ], 16.0),
        (Output, F2x5) => (&[&[8, 16, 16, 32, 16, 0], &[0, -16, 16, -16, 32, 8]], 1.0),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Filter,
    Input,
    Output,
}

pub(super) struct Transform {
    op: Op,
    stage: Stage,
    fmr: Winograd,
    source: Value,
    init: Value,
}

impl Transform {
    pub fn of(ir: &Ir, op: Op) -> Option<Self> {
        let (stage, fmr, source, init) = if let Some(op) = ir.cast::<WinogradFilterTransform>(op) {
            (Stage::Filter, op.fmr(ir), op.filter(ir), op.output(ir))
        } else if let Some(op) = ir.cast::<WinogradInputTransform>(op) {
            (Stage::Input, op.fmr(ir), op.input(ir), op.output(ir))
        } else {
            let op = ir.cast::<WinogradOutputTransform>(op)?;
            (Stage::Output, op.fmr(ir), op.value(ir), op.output(ir))
        };
        Some(Self { op, stage, fmr, source, init })
    }

    /// `out[i, j, ..] += left[i, k] * source[k, l, ..] * right[j, l]`. The loops are `i`, `j`,
    /// those of the remaining dims, `k` and `l`.
    pub fn decompose(&self, b: &mut Builder) -> Result<Pieces> {
        let element = b.ty(self.source).element();
        let Some(kind) = element.float_kind() else {
            return Err(
                b.error(self.op, format!("a Winograd transform has no meaning for {element}"))
            );
        };
        let transformed = b.ty(if self.stage == Stage::Output { self.source } else { self.init });
        let is_flat = [0, 1].map(|side| transformed.shape()[side] == 1);
        let loops = transformed.rank() + 2;
        let (taps, map) =
            ([loops - 2, loops - 1], |indices: Vec<AffineExpr>| AffineMap::new(loops, 0, indices));
        let pixel = |side: usize, within: usize| {
            Dim(2 + side) * if is_flat[side] { 1 } else { self.fmr.outputs() } + Dim(within)
        };
        let image = |within: [usize; 2]| {
            map(vec![Dim(4), pixel(0, within[0]), pixel(1, within[1]), Dim(5)])
        };
        let tiles =
            |within: [usize; 2]| AffineMap::of_dims(loops, within.into_iter().chain(2..loops - 2));
        let (read, written) = match self.stage {
            Stage::Filter => (AffineMap::of_dims(loops, [3, taps[0], taps[1], 2]), tiles([0, 1])),
            Stage::Input => (image(taps), tiles([0, 1])),
            Stage::Output => (tiles(taps), image([0, 1])),
        };
        let mut inputs = vec![(self.source, read)];
        for side in 0..2 {
            let (rows, denominator) =
                if is_flat[side] { UNCHANGED } else { matrix(self.stage, self.fmr) };
            let ty = Type::tensor(&[rows.len() as i64, rows[0].len() as i64], element);
            let entries = rows
                .concat()
                .into_iter()
                .map(|it| float::from_f64(f64::from(it) / denominator, kind));
            let constant = arith::constant(b, Dense::from_bits(ty, entries).into());
            inputs.push((constant, AffineMap::of_dims(loops, [side, taps[side]])));
        }
        let (mut ops, mut init) = (vec![], self.init);
        if self.stage != Stage::Output {
            let zero = arith::zero(b, element);
            ops.push(linalg::fill(b, zero, init).0);
            init = outcome(b, ops[0]);
        }
        let product = Form::writing(inputs, (init, written)).build(b, |b, elements| {
            let flags = FastMath::REASSOC | FastMath::CONTRACT;
            let weight = Combiner::Mul.combine_under(b, elements[1], elements[2], flags);
            let term = Combiner::Mul.combine_under(b, weight, elements[0], flags);
            smallvec![Combiner::Add.combine_under(b, elements[3], term, flags)]
        });
        ops.push(product.0);
        Ok(Pieces::of(ops, outcome(b, product)))
    }
}
