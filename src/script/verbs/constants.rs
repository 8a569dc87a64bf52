//! Verbs on constants.

use super::{Arg, roots, verbs};
use crate::diagnostic::Result;
use crate::evaluate;
use crate::ir::{Module, OpRef};

const TRANSPOSED: &str = "\
func.func @layer(%x: tensor<?x3xf32>, %y: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %w = arith.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf32>
  %e = tensor.empty() : tensor<3x2xf32>
  %t = linalg.transpose ins(%w : tensor<2x3xf32>) outs(%e : tensor<3x2xf32>) permutation = [1, 0]
  %r = linalg.matmul ins(%x, %t : tensor<?x3xf32>, tensor<3x2xf32>)
                     outs(%y : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %r : tensor<?x2xf32>
}";

verbs! {
    /// Computes now each tensor or number that depends only on constants, and stores it as one.
    ///
    /// That covers transposes, packs, pads, reshapes, casts and any other structured op of static
    /// shape, but no loop: call it before tiling. The same native code runs as would at run time.
    ///
    /// No constant grows by more than a quarter and 4 KiB, apart from padding. So fills, broadcasts
    /// and dequantized weights stay ops, and only what they start from is stored. An op that would
    /// fail is left as it is. Says whether anything changed.
    #[verb(whole_module, idle = "no op that depends only on constants can be stored without growing", example(TRANSPOSED, "payload.evaluate_constants();"))]
    fn evaluate_constants(module: &mut Module, ops: &[OpRef]) -> Result<Arg> {
        let roots = roots(module, ops);
        evaluate::evaluate_constants(module, &roots).map(Arg::Bool)
    }
}
