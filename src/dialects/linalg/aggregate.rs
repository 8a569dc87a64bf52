//! Ops that stand for several structured ones: softmax and the Winograd transforms.

use super::relayout::may_be_equal;
use super::verify::check_destinations;
use crate::dialects::interfaces::Destination;
use crate::ir::{Constraint, DYNAMIC, Ir, Op, OpDef, Verdict, is, keyword_enum, kind, op, require};

keyword_enum! {
    /// `F(m, r)`: tiles of `m` outputs from a filter of `r` taps.
    Winograd "linalg.winograd" as 32 { F2x3 "F_2_3" = 0, F4x3 "F_4_3" = 1, F2x5 "F_2_5" = 2 }
}

impl Winograd {
    pub fn outputs(self) -> i64 {
        if self == Self::F4x3 { 4 } else { 2 }
    }

    pub fn taps(self) -> i64 {
        if self == Self::F2x5 { 5 } else { 3 }
    }

    /// The inputs that one tile reads along a dim.
    pub fn inputs(self) -> i64 {
        self.outputs() + self.taps() - 1
    }
}

const RANK_4: Constraint = Constraint::new("a 4-D tensor", |ty| ty.is_tensor() && ty.rank() == 4);
const RANK_6: Constraint = Constraint::new("a 6-D tensor", |ty| ty.is_tensor() && ty.rank() == 6);

op! {
    /// `exp(x - max(x))` along one dim, divided by its sum.
    Softmax "linalg.softmax" {
        operands {
            input: One(is::TENSOR_OR_MEMREF.read()),
            output: One(is::TENSOR_OR_MEMREF.written()),
        }
        attributes { dimension: kind::I64 }
        results { result: Many(is::TENSOR) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "output" }],
        format: "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)`
            `outs` `(` $output `:` type($output) `)` (`->` type($result)^)?",
        verify: verify_softmax,
    }

    /// `G g Gt` of each filter: from `F x H x W x C` to `alpha x alpha x C x F`.
    WinogradFilterTransform "linalg.winograd_filter_transform" {
        operands { filter: One(RANK_4.read()), output: One(RANK_4.written()) }
        attributes { fmr: Winograd }
        results { result: One(RANK_4) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "output" }],
        format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $filter `:` type($filter) `)`
            `outs` `(` $output `:` type($output) `)` `->` type($result)",
        verify: verify_filter_transform,
    }

    /// `Bt d B` of each tile: from `N x H x W x C` to `alpha x alpha x tiles x tiles x N x C`.
    WinogradInputTransform "linalg.winograd_input_transform" {
        operands { input: One(RANK_4.read()), output: One(RANK_6.written()) }
        attributes { fmr: Winograd }
        results { result: One(RANK_6) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "output" }],
        format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $input `:` type($input) `)`
            `outs` `(` $output `:` type($output) `)` `->` type($result)",
        verify: verify_input_transform,
    }

    /// Adds `At y A` of each tile: from `alpha x alpha x tiles x tiles x N x F` to `N x H x W x F`.
    WinogradOutputTransform "linalg.winograd_output_transform" {
        operands { value: One(RANK_6.read()), output: One(RANK_4.read().written()) }
        attributes { fmr: Winograd }
        results { result: One(RANK_4) }
        traits: KNOWN_EFFECTS,
        interfaces: [Destination { group: "output" }],
        format: "attr-dict `fmr` `(` $fmr `)` `ins` `(` $value `:` type($value) `)`
            `outs` `(` $output `:` type($output) `)` `->` type($result)",
        verify: verify_output_transform,
    }
}

pub fn is_winograd(def: &OpDef) -> bool {
    [WinogradFilterTransform::DEF, WinogradInputTransform::DEF, WinogradOutputTransform::DEF]
        .contains(&def)
}

/// For an op with one input and one output, which must have shape `needed`.
fn check_output(ir: &Ir, op: Op, needed: &[i64]) -> Verdict {
    let (input, output) = (ir.operands(op)[0], ir.operands(op)[1]);
    check_destinations(ir, op, &[output])?;
    let (input, output) = (ir.ty(input), ir.ty(output));
    let fits = input.element() == output.element() && may_be_equal(needed, output.shape());
    require!(fits, "cannot turn {input} into {output}");
    Ok(())
}

fn verify_softmax(ir: &Ir, op: Op) -> Verdict {
    let (input, dim) = (ir.ty(Softmax(op).input(ir)), Softmax(op).dimension(ir));
    require!((0..input.rank() as i64).contains(&dim), "runs along dim {dim}, which {input} lacks");
    check_output(ir, op, input.shape())
}

fn verify_filter_transform(ir: &Ir, op: Op) -> Verdict {
    let op = WinogradFilterTransform(op);
    let (shape, fmr) = (ir.ty(op.filter(ir)).shape(), op.fmr(ir));
    let (window, taps) = ([shape[1], shape[2]], fmr.taps());
    let is_valid = window.iter().all(|size| [1, taps].contains(size)) && window != [1, 1];
    require!(is_valid, "needs a filter of {taps}x{taps}, {taps}x1 or 1x{taps}");
    let [height, width] = window.map(|size| if size == 1 { 1 } else { fmr.inputs() });
    check_output(ir, op.0, &[height, width, shape[3], shape[0]])
}

fn verify_input_transform(ir: &Ir, op: Op) -> Verdict {
    let op = WinogradInputTransform(op);
    let (shape, fmr) = (ir.ty(op.input(ir)).shape(), op.fmr(ir));
    let given = ir.ty(op.output(ir)).shape();
    let [rows, columns] = [0, 1].map(|side| match shape[side + 1] {
        DYNAMIC => (fmr.inputs(), DYNAMIC),
        size if given[side] == 1 => (1, size),
        size => (fmr.inputs(), (size - fmr.taps() + 1) / fmr.outputs()),
    });
    check_output(ir, op.0, &[rows.0, columns.0, rows.1, columns.1, shape[0], shape[3]])
}

fn verify_output_transform(ir: &Ir, op: Op) -> Verdict {
    let op = WinogradOutputTransform(op);
    let (shape, fmr) = (ir.ty(op.value(ir)).shape(), op.fmr(ir));
    let alpha = fmr.inputs();
    let is_valid = shape[..2].iter().all(|size| [1, alpha, DYNAMIC].contains(size));
    require!(is_valid, "needs its first two dims to have size {alpha} or 1");
    let [height, width] = [0, 1].map(|side| match (shape[side], shape[side + 2]) {
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        (1, tiles) => tiles,
        (_, tiles) => tiles.saturating_mul(fmr.outputs()),
    });
    check_output(ir, op.0, &[shape[4], height, width, shape[5]])
}
