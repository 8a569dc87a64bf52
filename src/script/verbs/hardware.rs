//! Verbs that fit an op to the caches and instructions of a machine.

use super::{Made, samples, verbs};
use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::transforms::{specialize, unsigned};

const BYTE_PRODUCT: &str = "\
func.func @product(%a: tensor<?x?xi8>, %b: tensor<?x?xi8>, %c: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %r = linalg.matmul ins(%a, %b : tensor<?x?xi8>, tensor<?x?xi8>)
                     outs(%c : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}";

verbs! {
    /// Gives an op one copy for each range of the extent of its loop `along`, chosen at run time,
    /// so that short and long cases can have schedules of their own.
    ///
    /// Each of `sizes` is the top of a range, and a further range has all above. With
    /// `producers: true`, the ops that compute tensors only for this one are copied with it. The
    /// handle then names all the copies, largest first.
    #[verb(each_op, example(samples::ADD, r#"payload.match_op("linalg.add").specialize_size(0, [64]);"#))]
    fn specialize_size(ir: &mut Ir, op: Op, along: usize, sizes: Vec<i64>, producers: Option<bool>) -> Result<()> {
        specialize::specialize_size(ir, op, along, &sizes, producers == Some(true))
    }

    /// Makes one input of a signed integer product unsigned, and corrects the sums for that.
    ///
    /// The byte dot product of x86 multiplies an unsigned byte by a signed one. This adds 128 to
    /// each element of `input`, and starts each result at 128 times the other input's sum less.
    ///
    /// Returns `.op`, `.shift`, the op that changes the input, and `.sums`, a fill and the reduction
    /// of the other input. It refuses memrefs, and any body but a sum of sign-extended products.
    #[verb(each_op, example(BYTE_PRODUCT, r#"payload.match_op("linalg.matmul").make_unsigned(0);"#))]
    fn make_unsigned(ir: &mut Ir, op: Op, input: usize) -> Result<Made> {
        let made = unsigned::make_unsigned(ir, op, input)?;
        Ok(Made::fields([("op", made.op.into()), ("shift", made.shift.into()), ("sums", made.sums.to_vec().into())]))
    }
}
