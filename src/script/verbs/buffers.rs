//! Verbs on buffers.

use super::{Made, samples, verbs};
use crate::diagnostic::Result;
use crate::ir::{Attr, Ir, Module, Op, OpRef, Value};
use crate::transforms::{allocation, bufferize, globals, loop_independent};

const TEMPORARY: &str = "\
func.func @twice(%x: tensor<8xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %abs = linalg.abs ins(%x : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %sum = linalg.add ins(%abs, %x : tensor<8xf32>, tensor<8xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %sum : tensor<8xf32>
}";

const COPY: &str = "\
func.func @copy(%from: memref<8xf32> {llvm.noalias}, %to: memref<8xf32>) {
  linalg.copy ins(%from : memref<8xf32>) outs(%to : memref<8xf32>)
  return
}";

const SCRATCH: &str = "\
func.func @scratch(%x: f32) {
  %whole = memref.alloc() : memref<8xf32>
  affine.for %n = 1 to 8 {
    %part = memref.alloca(%n) : memref<?xf32>
    linalg.fill ins(%x : f32) outs(%part : memref<?xf32>)
  }
  memref.dealloc %whole : memref<8xf32>
  return
}";

const WEIGHTS: &str = "\
ml_program.global private @weights(dense<[1.0, 2.0]> : tensor<2xf32>) : tensor<2xf32>
func.func @scale(%x: tensor<2xf32>) -> tensor<2xf32> {
  %weights = ml_program.global_load_const @weights : tensor<2xf32>
  %r = arith.mulf %x, %weights : tensor<2xf32>
  return %r : tensor<2xf32>
}";

verbs! {
    /// Turns tensors into memrefs, updating them in place wherever the old value is no longer needed.
    ///
    /// Native code does this by itself; call it to see the buffers, or to go on with verbs that
    /// work on memrefs. Signatures change, so it always applies to the whole module. Temporaries
    /// are hoisted out of loops and freed, and small ones go on the stack. An argument's buffer is
    /// written only where the program names it as a destination, and is then marked
    /// `llvm.noalias`. A result is an argument's buffer, or a new one that the caller frees.
    ///
    /// With `any_layout: true`, C may pass the tensors of public functions with any strides and
    /// offset. One that is not dense is then copied for the call.
    ///
    /// It refuses a tensor on an op that has no form on buffers, such as one of another dialect.
    #[verb(whole_module, example(samples::MATMUL, "payload.bufferize();"))]
    fn bufferize(module: &mut Module, _ops: &[OpRef], any_layout: Option<bool>) -> Result<()> {
        if any_layout == Some(true) {
            bufferize::allow_any_layout(module);
        }
        bufferize::bufferize(module)
    }

    /// Turns each global of `ml_program` or `util` into a constant, or if it is stored to, a buffer.
    ///
    /// `bufferize` does this too; call it earlier so that other verbs see the constants. It refuses
    /// a global that is used and whose elements are not in the file.
    #[verb(whole_module, idle = "there is no global of `ml_program` or `util`", example(WEIGHTS, "payload.lower_globals();"))]
    fn lower_globals(module: &mut Module, _ops: &[OpRef]) -> Result<bool> {
        globals::lower_globals(module)
    }

    /// Makes an op compute its tensor in a buffer of its own: on the heap, or with `stack: true` on
    /// the stack, in memory space `space`.
    ///
    /// It takes `tensor.pad`, `tensor.empty` and any op with one destination. A buffer that is not
    /// needed after its block is freed, and is shared by all trips of the loops around it.
    /// Returns `.op`, the allocation, and `.ops`, which has its users too.
    #[verb(each_op, example(TEMPORARY, r#"payload.match_op("tensor.empty").allocate(#{stack: true});"#))]
    fn allocate(ir: &mut Ir, op: Op, stack: Option<bool>, space: Option<i64>) -> Result<Made> {
        let space = space.filter(|&space| space != 0).map(Attr::i64);
        let ops = allocation::allocate(ir, op, &allocation::Placement { on_stack: stack == Some(true), space })?;
        Ok(Made::fields([("op", ops[0].into()), ("ops", ops.into())]))
    }

    /// Replaces a `tensor.empty` by a `bufferization.alloc_tensor`, and returns that.
    #[verb(each_op, example(TEMPORARY, r#"payload.match_op("tensor.empty").pin_empty();"#))]
    fn pin_empty(ir: &mut Ir, op: Op) -> Result<Op> {
        allocation::pin_empty(ir, op)
    }

    /// Puts the tensor `value` in an allocation of its own, in memory space `space`, for all its users.
    ///
    /// The handle is the value's `.owner`. Returns the op that gives the new tensor.
    #[verb(each_op, example(TEMPORARY, r#"let twice = payload.match_function("twice");
twice.pin(twice.arguments[0]);"#))]
    fn pin(ir: &mut Ir, op: Op, value: Value, space: Option<i64>) -> Result<Op> {
        allocation::pin(ir, op, value, space.map(Attr::i64))
    }

    /// Makes the copy that a `tensor.insert_slice` stands for a `linalg.copy`, and returns that.
    #[verb(each_op, example(samples::ADD, r#"payload.match_op("linalg.add").tile([8]);
payload.match_op("tensor.insert_slice").expose_copy();"#))]
    fn expose_copy(ir: &mut Ir, op: Op) -> Result<Op> {
        allocation::expose_copy(ir, op)
    }

    /// Gives a `tensor.empty`, `tensor.pad` or `memref.alloca` sizes that the `loops` around it do not change.
    ///
    /// Its users get the part that they had. Returns the larger op, which `hoist` can then move.
    #[verb(each_op, example(SCRATCH, r#"payload.match_op("memref.alloca").make_loop_independent(1);"#))]
    fn make_loop_independent(ir: &mut Ir, op: Op, loops: usize) -> Result<Op> {
        loop_independent::make_loop_independent(ir, op, loops)
    }

    /// Replaces a `memref.alloc` that its own block frees by a `memref.alloca`, and returns that.
    ///
    /// Its size must be a constant under `bytes`, which is 64 KiB by default.
    #[verb(each_op, example(SCRATCH, r#"payload.match_op("memref.alloc").to_stack();"#))]
    fn to_stack(ir: &mut Ir, op: Op, bytes: Option<i64>) -> Result<Op> {
        allocation::to_stack(ir, op, bytes.unwrap_or(64 << 10))
    }

    /// Computes temporaries in the outputs that elementwise ops will overwrite with them anyway.
    #[verb(each_root, idle = "no elementwise op overwrites an output with a temporary", example(TEMPORARY, "payload.reuse_outputs();"))]
    fn reuse_outputs(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(allocation::reuse_outputs(ir, root))
    }

    /// Replaces a `linalg.copy` between memrefs by a `memref.copy`, and returns that.
    #[verb(each_op, example(COPY, r#"payload.match_op("linalg.copy").to_memref_copy();"#))]
    fn to_memref_copy(ir: &mut Ir, op: Op) -> Result<Op> {
        allocation::to_memref_copy(ir, op)
    }
}
