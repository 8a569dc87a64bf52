//! Verbs that rewrite the graph of a whole network, before its ops are scheduled.

use super::{Made, samples, verbs};
use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::transforms::{graph, structured};

const RESHAPED: &str = "\
func.func @rows(%x: tensor<?x4xf32>, %y: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %zero = arith.constant 0 : index
  %m = tensor.dim %x, %zero : tensor<?x4xf32>
  %n = tensor.dim %y, %zero : tensor<?x4xf32>
  %same = arith.cmpi eq, %m, %n : index
  cf.assert %same, \"sizes differ\"
  %negative = arith.cmpi slt, %n, %zero : index
  %rows = arith.select %negative, %zero, %n : index
  %out = tensor.empty(%rows) : tensor<?x4xf32>
  %r = linalg.add ins(%x, %y : tensor<?x4xf32>, tensor<?x4xf32>) outs(%out : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %r : tensor<?x4xf32>
}";

const LINEAR: &str = "\
func.func @linear(%x: tensor<1x8xf32>, %w: tensor<4x8xf32>, %out: tensor<1x4xf32>) -> tensor<1x4xf32> {
  %e = tensor.empty() : tensor<8x4xf32>
  %t = linalg.transpose ins(%w : tensor<4x8xf32>) outs(%e : tensor<8x4xf32>) permutation = [1, 0]
  %r = linalg.matmul ins(%x, %t : tensor<1x8xf32>, tensor<8x4xf32>) outs(%out : tensor<1x4xf32>) -> tensor<1x4xf32>
  return %r : tensor<1x4xf32>
}";

const PRODUCT: &str = "\
func.func @product(%a: tensor<3x8xf32>, %b: tensor<8x6xf32>, %c: tensor<3x6xf32>) -> tensor<3x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<3x8xf32>, tensor<8x6xf32>) outs(%c : tensor<3x6xf32>) -> tensor<3x6xf32>
  return %r : tensor<3x6xf32>
}";

const QUANTIZED: &str = "\
func.func @quantized(%a: tensor<3x8xi8>, %b: tensor<8x6xi8>, %c: tensor<3x6xi32>) -> tensor<3x6xi32> {
  %point = arith.constant 3 : i32
  %zero = arith.constant 0 : i32
  %r = linalg.quantized_matmul ins(%a, %b, %point, %zero : tensor<3x8xi8>, tensor<8x6xi8>, i32, i32)
                               outs(%c : tensor<3x6xi32>) -> tensor<3x6xi32>
  return %r : tensor<3x6xi32>
}";

const TRANSPOSED: &str = "\
func.func @upsample(%x: tensor<1x2x3xf32>, %w: tensor<2x2x4xf32>, %y: tensor<1x2x6xf32>) -> tensor<1x2x6xf32> {
  %zero = arith.constant 0.0 : f32
  %e = tensor.empty() : tensor<1x2x9xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%e : tensor<1x2x9xf32>) -> tensor<1x2x9xf32>
  %spread = tensor.insert_slice %x into %zeros[0, 0, 2] [1, 2, 3] [1, 1, 2] : tensor<1x2x3xf32> into tensor<1x2x9xf32>
  %r = linalg.conv_1d_ncw_fcw ins(%spread, %w : tensor<1x2x9xf32>, tensor<2x2x4xf32>) outs(%y : tensor<1x2x6xf32>) -> tensor<1x2x6xf32>
  return %r : tensor<1x2x6xf32>
}";

verbs! {
    /// Shows which dynamic sizes of a function are the same, so that its ops can be fused.
    ///
    /// It sees through the size arithmetic that front ends write for reshapes, and after a
    /// `cf.assert` that two sizes are equal it uses one for both. Returns whether anything changed.
    #[verb(each_root, idle = "no two dynamic sizes are shown to be equal", example(RESHAPED, "payload.resolve_sizes();"))]
    fn resolve_sizes(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(graph::resolve_sizes(ir, root))
    }

    /// Folds reshapes, transposes and broadcasts of tensors into the structured ops around them.
    ///
    /// Dims of size 1 go. An op splits its loops to read through a reshape, and takes a transpose
    /// or a broadcast into its indexing maps. An op whose inputs then all lie across its result
    /// stores that in their layout, and passes the transpose on, through pads, slices and
    /// concatenations too. No result changes in any bit. Returns whether anything changed.
    #[verb(each_root, idle = "no reshape, transpose or broadcast fits into a structured op", example(LINEAR, "payload.fold_data_movement();"))]
    fn fold_data_movement(ir: &mut Ir, root: Op) -> Result<bool> {
        graph::fold_data_movement(ir, root)
    }

    /// Makes an op store its result in another layout: dim `order[i]` becomes dim `i`.
    ///
    /// Returns `.op` and `.transposes`, which turn the results back. `fold_data_movement` then
    /// carries the layout on to the ops that follow. It refuses memrefs.
    #[verb(each_op, example(PRODUCT, r#"payload.match_op("linalg.matmul").transpose_result([1, 0]);"#))]
    fn transpose_result(ir: &mut Ir, op: Op, order: Vec<usize>) -> Result<Made> {
        let made = graph::transpose_result(ir, op, &order)?;
        Ok(Made::fields([("op", made.op.into()), ("transposes", made.transposes.into())]))
    }

    /// Splits loop `along` of an op into an outer one and one of `inner` trips, and returns the op.
    ///
    /// The operands are only reshaped, so no data moves. It refuses memrefs, a loop that slides a
    /// window, and one that `inner` may not divide.
    #[verb(each_op, example(PRODUCT, r#"payload.match_op("linalg.matmul").split_loop(2, 4);"#))]
    fn split_loop(ir: &mut Ir, op: Op, along: usize, inner: i64) -> Result<Op> {
        graph::split_loop(ir, op, along, inner)
    }

    /// Packs the whole tensor of which an input is a tile, so that each tile is a dense panel.
    ///
    /// The op must be tiled by `width` along dim `along` of input `input`. A panel has its dims in
    /// `order`. There is one `linalg.pack`, ahead of all loops, which `evaluate_constants` computes
    /// if the tensor is a constant. Returns `.op` and `.pack`.
    #[verb(each_op, example(PRODUCT, r#"payload.match_op("linalg.matmul").tile([0, 4]).op.pack_panels(1, 1, 4);"#))]
    fn pack_panels(ir: &mut Ir, op: Op, input: usize, along: usize, width: i64, order: Option<Vec<usize>>) -> Result<Made> {
        let made = structured::pack_panels(ir, op, input, along, width, &order.unwrap_or_default())?;
        Ok(Made::fields([("op", made.op.into()), ("pack", made.pack.into())]))
    }

    /// Rewrites a `tensor.pad` so that only its borders are filled, and returns those fills.
    ///
    /// Where nothing later needs the source, it is computed right into the interior.
    #[verb(each_op, example(samples::PAD, r#"payload.match_op("tensor.pad").fill_borders();"#))]
    fn fill_borders(ir: &mut Ir, op: Op) -> Result<Vec<Op>> {
        graph::fill_borders(ir, op)
    }

    /// Rewrites a transposed convolution so that it skips the gaps of its spread-out input.
    ///
    /// The input must be a `tensor.insert_slice` with strides into a `linalg.fill`, and each stride
    /// must divide the filter's size. Each phase of the result becomes further channels of a
    /// convolution of the compact input, which is returned. It refuses dynamic sizes, a depthwise
    /// convolution, and a sum that must keep its order.
    #[verb(each_op, example(TRANSPOSED, r#"payload.match_op("linalg.conv_1d_ncw_fcw").split_phases();"#))]
    fn split_phases(ir: &mut Ir, op: Op) -> Result<Op> {
        graph::split_phases(ir, op)
    }

    /// Rewrites a quantized contraction as a product of bytes in 32 bits, which is returned, and an
    /// elementwise correction for the zero points.
    ///
    /// It looks through the ops that extend and shift the inputs. The result is exact. It refuses a
    /// wider sum that may not fit 32 bits, and a zero point whose other input is read in windows.
    #[verb(each_op, example(QUANTIZED, r#"payload.match_op("linalg.quantized_matmul").factor_zero_points();"#))]
    fn factor_zero_points(ir: &mut Ir, op: Op) -> Result<Op> {
        graph::factor_zero_points(ir, op)
    }
}
