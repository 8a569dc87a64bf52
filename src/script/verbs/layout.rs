//! Verbs that change the form of a structured op or the layout of its data.

use super::structured::OneOrMany;
use super::{Made, samples, verbs};
use crate::analysis::dependence::ElementAccess;
use crate::diagnostic::{Error, Result};
use crate::dialects::linalg::Structured;
use crate::ir::{Ir, Mixed, Op, Traits};
use crate::transforms::loops;
use crate::transforms::structured::{self, CopyBack, Length, Packed, Staging};

const SOFTMAX: &str = "\
func.func @softmax(%x: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.softmax dimension(1) ins(%x : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}";

const PACK: &str = "\
func.func @blocks(%x: tensor<5x8xf32>, %out: tensor<2x8x4xf32>, %zero: f32) -> tensor<2x8x4xf32> {
  %r = linalg.pack %x padding_value(%zero : f32) inner_dims_pos = [0] inner_tiles = [4]
      into %out : tensor<5x8xf32> -> tensor<2x8x4xf32>
  return %r : tensor<2x8x4xf32>
}";

const UNPACK: &str = "\
func.func @rows(%x: tensor<2x8x4xf32>, %out: tensor<5x8xf32>) -> tensor<5x8xf32> {
  %r = linalg.unpack %x inner_dims_pos = [0] inner_tiles = [4] into %out : tensor<2x8x4xf32> -> tensor<5x8xf32>
  return %r : tensor<5x8xf32>
}";

const CONVOLUTION: &str = "\
func.func @filter(%x: tensor<10xf32>, %taps: tensor<3xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %r = linalg.conv_1d ins(%x, %taps : tensor<10xf32>, tensor<3xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %r : tensor<8xf32>
}";

const EXP: &str = "\
func.func @exp(%x: tensor<4x1x8xf32>, %out: tensor<4x1x8xf32>) -> tensor<4x1x8xf32> {
  %r = linalg.exp ins(%x : tensor<4x1x8xf32>) outs(%out : tensor<4x1x8xf32>) -> tensor<4x1x8xf32>
  return %r : tensor<4x1x8xf32>
}";

verbs! {
    /// Gives an op a dense copy of some of its operands.
    ///
    /// `operands` is a position or a list of them, inputs first; by default all tensors and memrefs.
    /// An output is copied back afterwards. Dim `i` of the copy is dim `order[i]` of the operand.
    ///
    /// With `above`, a loop around the op, an input on tensors is copied ahead of that loop, as one
    /// panel for each tile that the loops in between take of it. That is the packing of a fast
    /// matmul. With `pad: true` the rows of a partial panel end in zeros.
    ///
    /// Returns `.op`, `.copies` (structured ops, to tile and vectorize) and `.loops`, the loops over
    /// the panels. It refuses if the loop changes what the copy reads.
    ///
    /// A scalar load or store gets a buffer with a dim for each loop from `above` inwards that moves
    /// it, in their order or in `order`. The nests in `.copies` fill that before `above`, and empty
    /// it afterwards. The accesses beside it to neighbouring elements share the buffer.
    #[verb(
        each_op,
        example(
            samples::MATMUL,
            r#"let block = payload.match_op("linalg.matmul").tile([0, 256, 128]);
let tile = block.op.tile([6, 16]);
tile.op.promote(1, #{above: tile.loops[0]});"#
        )
    )]
    fn promote(
        ir: &mut Ir,
        op: Op,
        operands: Option<OneOrMany<usize>>,
        order: Option<Vec<usize>>,
        above: Option<Op>,
        pad: Option<bool>,
    ) -> Result<Made> {
        if let (Some(access), Some(above)) = (ir.cast::<ElementAccess>(op), above) {
            let staged = loops::promote(ir, access, above, &order.unwrap_or_default())?;
            return Ok(Made::fields([("op", staged.op.into()), ("copies", staged.copies.into())]));
        }
        let is_shaped = |&at: &usize| {
            Structured::argument_type(ir.ty(ir.operands(op)[at])) != ir.ty(ir.operands(op)[at])
        };
        let operands = match operands {
            Some(OneOrMany::One(operand)) => vec![operand],
            Some(OneOrMany::Many(operands)) => operands,
            None => (0..ir.operands(op).len()).filter(is_shaped).collect(),
        };
        let (order, staging) =
            (order.unwrap_or_default(), Staging { above, zero_margin: pad == Some(true) });
        let (mut op, mut copies, mut loops) = (op, vec![], vec![]);
        for operand in operands {
            let promoted = structured::promote(ir, op, operand, &order, staging)?;
            op = promoted.op;
            copies.extend(promoted.copies);
            loops.extend(promoted.loops);
        }
        Ok(Made::fields([
            ("op", op.into()),
            ("copies", copies.into()),
            ("loops", Made::list(loops)),
        ]))
    }

    /// Moves a copy, pack or pad ahead of loops, keeping one panel for each tile that it makes.
    ///
    /// `above` is the outermost loop to leave, or `loops` the number of them; by default it goes as
    /// far as its inputs allow. It is no longer repeated for the loops that it does not depend on.
    ///
    /// Returns `.op` and `.loops`, the new loops over the panels. It refuses if the loop changes what
    /// the op reads, if the op could trap, or if its size has no bound.
    #[verb(
        each_op,
        example(
            samples::MATMUL,
            r#"let tile = payload.match_op("linalg.matmul").tile([6, 16]);
tile.op.pack([0, 0, 2]).packs[1].precompute(tile.loops[0]);"#
        )
    )]
    fn precompute(ir: &mut Ir, op: Op, above: Option<Op>, loops: Option<usize>) -> Result<Made> {
        let above = match (above, loops) {
            (Some(above), _) => Some(above),
            (None, Some(0)) => return Ok(Made::in_loops(op, Vec::<Op>::new())),
            (None, Some(count)) => ir
                .ancestry(op)
                .skip(1)
                .take_while(|&it| ir.has(it, Traits::LOOP))
                .take(count)
                .last(),
            (None, None) => structured::highest_loop(ir, op),
        };
        let above =
            above.ok_or_else(|| ir.error(op, "there is no loop around it that it can leave"))?;
        let staged =
            structured::precompute(ir, op, Staging { above: Some(above), zero_margin: false })?;
        Ok(Made::in_loops(staged.op, staged.loops))
    }

    /// Pads an op's loops to multiples, and cuts its results back.
    ///
    /// There is a multiple for each loop; 0 leaves one as it is. A tile no larger than its multiple
    /// gets a static shape. With `to_bound: true`, or without multiples, each size is first raised to
    /// its constant upper bound. The padding values are chosen so that no result changes. If no
    /// constant is neutral, as with a zero point known only at run time, the op becomes a
    /// `linalg.generic` that tests each point's position.
    ///
    /// The operands listed in `nofold` get a pad even if it adds nothing, for `precompute` to move.
    /// `copy_back` names an op that puts each result in its old destination: `"linalg.copy"` or
    /// `"bufferization.materialize_in_destination"`.
    ///
    /// Returns `.op`, `.pads` and `.copies`. It refuses if the body could trap on padding, and on
    /// memrefs.
    #[verb(
        each_op,
        example(samples::MATMUL, r#"payload.match_op("linalg.matmul").tile([4, 8, 2]).op.pad();"#)
    )]
    fn pad(
        ir: &mut Ir,
        op: Op,
        multiples: Option<Vec<i64>>,
        to_bound: Option<bool>,
        nofold: Option<Vec<usize>>,
        copy_back: Option<&str>,
    ) -> Result<Made> {
        let to_bound = to_bound.unwrap_or(multiples.is_none());
        let loops = ir.cast::<Structured>(op).map_or(0, |op| op.loop_count(ir));
        let length = |multiple| match multiple {
            0 => Length::Unchanged,
            _ if to_bound => Length::Bound(multiple),
            _ => Length::Multiple(multiple),
        };
        let lengths: Vec<Length> =
            multiples.unwrap_or(vec![1; loops]).into_iter().map(length).collect();
        let back = match copy_back {
            None => None,
            Some("linalg.copy") => Some(CopyBack::Copy),
            Some("bufferization.materialize_in_destination") => Some(CopyBack::Materialize),
            Some(other) => return Err(ir.error(op, format!("`{other}` cannot copy a result back"))),
        };
        let copies = structured::Copies { nofold: &nofold.unwrap_or_default(), back };
        let padded = structured::pad(ir, op, &lengths, copies)?;
        Ok(Made::fields([("op", padded.op.into()), ("pads", padded.pads.into()), ("copies", padded.copies.into())]))
    }

    /// Blocks an op's data: each loop with a size gets an inner loop of that size, and each operand
    /// that it indexes an inner dim.
    ///
    /// Partial tiles are padded with neutral values. Operands that no packed loop indexes stay as
    /// they are, so `[0, 0, 4]` groups a matmul's inputs for dot-product instructions.
    ///
    /// Returns `.op`, `.packs` and `.unpacks`; `decompose` turns those into structured ops. It
    /// refuses a loop that slides a window, a reduction with no neutral padding, and whatever `pad` refuses.
    #[verb(
        each_op,
        example(samples::MATMUL, r#"payload.match_op("linalg.matmul").pack([8, 16, 0]);"#)
    )]
    fn pack(ir: &mut Ir, op: Op, sizes: Vec<Mixed>) -> Result<Made> {
        structured::pack(ir, op, &sizes.into_iter().enumerate().collect::<Vec<_>>()).map(packed)
    }

    /// Finds the matrix product in an op, and packs its `m`, `n` and `k` loops by `sizes`.
    ///
    /// `order[i]` is the place of the `i`th of those among the inner loops. A loop with one of
    /// `multiples` becomes a single tile, padded to that. Returns what `pack` does.
    #[verb(
        each_op,
        example(
            samples::MATMUL,
            r#"payload.match_op("linalg.matmul").pack_greedily([8, 16, 4]);"#
        )
    )]
    fn pack_greedily(
        ir: &mut Ir,
        op: Op,
        sizes: Vec<Mixed>,
        order: Option<Vec<usize>>,
        multiples: Option<Vec<usize>>,
    ) -> Result<Made> {
        let or = |given: Option<Vec<usize>>, usual: [usize; 3]| given.map_or(Ok(usual), TryInto::try_into);
        let (Ok(sizes), Ok(order), Ok(multiples)) = (sizes.try_into(), or(order, [0, 1, 2]), or(multiples, [0; 3])) else {
            return Err(Error::new("`sizes` and `order` need three entries: for `m`, `n` and `k`").fault());
        };
        structured::pack_greedily(ir, op, sizes, order, multiples).map(packed)
    }

    /// Reorders the `outer` and the `inner` dims of what a `linalg.pack` gives.
    ///
    /// The one structured op that uses it, and the unpack of that op's result, change to match.
    /// The handle may also name that unpack. Returns what `pack` does.
    #[verb(each_op, example(samples::MATMUL, r#"payload.match_op("linalg.matmul").pack([8, 16, 4]).packs[1].transpose_pack([1, 0]);"#))]
    fn transpose_pack(
        ir: &mut Ir,
        op: Op,
        outer: Option<Vec<usize>>,
        inner: Option<Vec<usize>>,
    ) -> Result<Made> {
        structured::transpose_pack(ir, op, &outer.unwrap_or_default(), &inner.unwrap_or_default())
            .map(packed)
    }

    /// Rewrites each softmax, pack, unpack, Winograd transform and `tm_tensor` op as structured ops,
    /// and returns those. Complex arithmetic becomes real.
    ///
    /// An attention gives two contractions around a softmax, and a scan one `linalg.generic`. A
    /// scatter, sort or top-k gives loops.
    /// Of a pack or unpack, the first op copies all whole tiles and the others handle the edges.
    #[verb(each_root, idle = "there is no softmax, pack, unpack or Winograd transform", example(SOFTMAX, "payload.decompose();"))]
    fn decompose(ir: &mut Ir, root: Op) -> Result<Vec<Op>> {
        structured::decompose(ir, root)
    }

    /// Rewrites a `linalg.pack` as MLIR does. Returns `.pad`, `.expand_shape` and `.transpose`.
    #[verb(each_op, example(PACK, r#"payload.match_op("linalg.pack").lower_pack();"#))]
    fn lower_pack(ir: &mut Ir, op: Op) -> Result<Made> {
        let made = structured::lower_pack(ir, op)?;
        Ok(Made::fields([
            ("pad", made.pad.into()),
            ("expand_shape", made.expand_shape.into()),
            ("transpose", made.transpose.into()),
        ]))
    }

    /// Rewrites a `linalg.unpack` as MLIR does. Returns `.empty`, `.transpose`, `.collapse_shape`
    /// and `.extract_slice`.
    #[verb(each_op, example(UNPACK, r#"payload.match_op("linalg.unpack").lower_unpack();"#))]
    fn lower_unpack(ir: &mut Ir, op: Op) -> Result<Made> {
        let made = structured::lower_unpack(ir, op)?;
        Ok(Made::fields([
            ("empty", made.empty.into()),
            ("transpose", made.transpose.into()),
            ("collapse_shape", made.collapse_shape.into()),
            ("extract_slice", made.extract_slice.into()),
        ]))
    }

    /// Turns a named op into a `linalg.generic`, and returns that.
    ///
    /// The sum of a named contraction, convolution or pooling may be reordered. The generic says so
    /// with `fastmath<reassoc,contract>`.
    #[verb(each_op, example(samples::MATMUL, r#"payload.match_op("linalg.matmul").generalize();"#))]
    fn generalize(ir: &mut Ir, op: Op) -> Result<Op> {
        structured::generalize(ir, op)
    }

    /// Turns a `linalg.generic` into the named op that it spells out, and returns that.
    ///
    /// Later verbs may then reorder a contraction's sum. It refuses if there is no such op.
    #[verb(
        each_op,
        example(samples::ADD, r#"payload.match_op("linalg.add").generalize().to_named();"#)
    )]
    fn to_named(ir: &mut Ir, op: Op) -> Result<Op> {
        structured::to_named(ir, op)
    }

    /// Makes an elementwise op run over a single loop, and returns it.
    ///
    /// It refuses transposes, broadcasts and memrefs whose rows may not be next to one another.
    #[verb(each_op, example(EXP, r#"payload.match_op("linalg.exp").flatten();"#))]
    fn flatten(ir: &mut Ir, op: Op) -> Result<Op> {
        structured::flatten(ir, op)
    }

    /// Removes an op's loops and dims of size 1, and returns the op.
    ///
    /// With `windows: true` it removes only a window of size 1 and the loop that it slides along,
    /// which makes a 2-D convolution or pooling 1-D, and refuses if there is none.
    #[verb(each_op, example(EXP, r#"payload.match_op("linalg.exp").drop_unit_dims();"#))]
    fn drop_unit_dims(ir: &mut Ir, op: Op, windows: Option<bool>) -> Result<Op> {
        if windows == Some(true) { structured::drop_unit_window(ir, op) } else { structured::drop_unit_dims(ir, op) }
    }

    /// Turns a convolution into a contraction, by copying out each window of its first input.
    ///
    /// Returns `.columns`, the copy, and `.op`.
    #[verb(each_op, example(CONVOLUTION, r#"payload.match_op("linalg.conv_1d").img2col();"#))]
    fn img2col(ir: &mut Ir, op: Op) -> Result<Made> {
        let unfolded = structured::img2col(ir, op)?;
        Ok(Made::fields([("columns", unfolded.columns.into()), ("op", unfolded.op.into())]))
    }

    /// Rewrites a `tensor.pad`, `tensor.generate` or `tensor.from_elements` as ops that write to a
    /// `tensor.empty`, and returns the last of them.
    #[verb(each_op, example(samples::PAD, r#"payload.match_op("tensor.pad").into_destination_style();"#))]
    fn into_destination_style(ir: &mut Ir, op: Op) -> Result<Op> {
        structured::into_destination_style(ir, op)
    }
}

fn packed(made: Packed) -> Made {
    Made::fields([
        ("op", made.op.into()),
        ("packs", made.packs.into()),
        ("unpacks", made.unpacks.into()),
    ])
}
