//! Verbs for the steps of MLIR's `transform` dialect that no other verb covers.

use super::{Arg, Made, samples, verbs};
use crate::diagnostic::{Error, Result};
use crate::dialects::builtin;
use crate::dialects::linalg::Structured;
use crate::dialects::scf::Loop;
use crate::ir::{Attr, DYNAMIC, Ir, Mixed, Module, Op, OpRef, intern};
use crate::transforms::structured::{self, SplitPoint};
use crate::transforms::{hoist, upstream};
use crate::{rewrite, syntax};

const TWO_LOOPS: &str = "\
func.func @two_loops(%x: index) -> (index, index) {
  %sum = affine.for %i = 0 to 4 iter_args(%outer = %x) -> index {
    %row = affine.for %j = 0 to 3 iter_args(%inner = %outer) -> index {
      %square = arith.muli %x, %x : index
      %unused = arith.addi %i, %j : index
      %next = arith.addi %inner, %square : index
      affine.yield %next : index
    }
    affine.yield %row : index
  }
  %mixed = affine.for %i = 0 to 4 iter_args(%bits = %x) -> index {
    %next = arith.xori %bits, %i : index
    affine.yield %next : index
  }
  return %sum, %mixed : index, index
}";

const FORALL: &str = "\
func.func @clear(%x: memref<4x8xf32>, %zero: f32) {
  scf.forall (%i, %j) in (4, 8) {
    memref.store %zero, %x[%i, %j] : memref<4x8xf32>
  }
  return
}";

const TEMPORARY: &str = "\
func.func @twice(%x: tensor<8xf32>, %out: tensor<8xf32>) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %abs = linalg.abs ins(%x : tensor<8xf32>) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %sum = linalg.add ins(%abs, %x : tensor<8xf32>, tensor<8xf32>) outs(%out : tensor<8xf32>) -> tensor<8xf32>
  return %sum : tensor<8xf32>
}";

const COPY: &str = "\
func.func @copy(%from: memref<8xf32>, %to: memref<8xf32>) {
  linalg.copy ins(%from : memref<8xf32>) outs(%to : memref<8xf32>)
  return
}";

const CONCAT: &str = "\
func.func @join(%a: tensor<3xf32>, %b: tensor<5xf32>) -> tensor<8xf32> {
  %both = tensor.concat dim(0) %a, %b : (tensor<3xf32>, tensor<5xf32>) -> tensor<8xf32>
  return %both : tensor<8xf32>
}";

const CALLED: &str = "\
func.func private @scale(%a: f32, %b: f32, %n: i32) -> f32 {
  %by = arith.sitofp %n : i32 to f32
  %r = math.fma %a, %by, %b : f32
  return %r : f32
}
func.func @caller(%x: f32, %n: i32) -> f32 {
  %r = call @scale(%x, %x, %n) : (f32, f32, i32) -> f32
  return %r : f32
}";

verbs! {
    /// Marks an op with an attribute, by which it can be found again.
    ///
    /// `value` is an attribute in MLIR's syntax; without one, the mark is just the name. It refuses
    /// a name that means something to the op or to lanecraft.
    #[verb(each_op, example(samples::ADD, r#"payload.match_op("linalg.add").annotate("lanes", "8");"#))]
    fn annotate(ir: &mut Ir, op: Op, name: &str, value: Option<&str>) -> Result<()> {
        let is_declared = ir.def(op).attributes.iter().any(|spec| spec.name == name);
        if name.is_empty() || is_declared || name.starts_with("lanecraft.") {
            return Err(ir.error(op, format!("`{name}` cannot be a mark on `{}`", ir.name(op))));
        }
        if ir.is::<builtin::Module>(op) && !name.contains('.') {
            return Err(ir.error(op, "a mark on a module needs a prefix").help(format!("use `my.{name}`")));
        }
        ir.set_attr(op, intern(name), value.map_or(Ok(Attr::Unit), syntax::parse_attr)?);
        Ok(())
    }

    /// Applies sets of rewrites that MLIR has too, and folds constants.
    ///
    /// The sets are `linalg.erase_unnecessary_inputs`, `linalg.fold_unit_extent_dims`,
    /// `linalg.fold_pack_unpack_into_empty`, `linalg.decompose_pad`, `tensor.fold_tensor_empty`,
    /// `tensor.fold_single_use_empty`, `tensor.decompose_concat`, `tensor.rewrite_as_constant`,
    /// `vector.fold_slices`, `vector.split_transfer_full_partial`, `vector.lower_transpose`,
    /// `vector.lower_interleave` and `memref.erase_dead_alloc_and_stores`.
    ///
    /// Returns whether anything changed.
    #[verb(each_root, example(CONCAT, r#"payload.apply_patterns(["tensor.decompose_concat"]);"#))]
    fn apply_patterns(ir: &mut Ir, root: Op, sets: Vec<&str>) -> Result<bool> {
        upstream::apply_patterns(ir, root, &sets)
    }

    /// Removes the ops inside that have no effect and whose results are unused.
    #[verb(each_root, example(TWO_LOOPS, "payload.erase_dead();"))]
    fn erase_dead(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(rewrite::erase_dead(ir, root))
    }

    /// Moves out of one loop the ops that give the same on each trip. `hoist` does this and more.
    #[verb(each_op, example(TWO_LOOPS, r#"payload.match_op("affine.for")[1].hoist_invariants();"#))]
    fn hoist_invariants(ir: &mut Ir, op: Op) -> Result<bool> {
        let at = ir.cast::<Loop>(op).ok_or_else(|| ir.error(op, "this is no counted loop"))?;
        Ok(hoist::hoist_invariants(ir, at))
    }

    /// Cuts an op along one of its loops into parts of these lengths, and returns the parts.
    ///
    /// What is left after a last length that is a number is one more part.
    #[verb(each_op, example(samples::MATMUL, r#"payload.match_op("linalg.matmul").split_into(0, [4, 2]);"#))]
    fn split_into(ir: &mut Ir, op: Op, along: usize, lengths: Vec<Mixed>) -> Result<Vec<Op>> {
        let (mut parts, mut rest) = (vec![], Some(op));
        let cuts = lengths.len() - usize::from(matches!(lengths.last(), Some(Mixed::Dynamic(_))));
        for &length in &lengths[..cuts] {
            let Some(whole) = rest else { break };
            let [part, after] = structured::split(ir, whole, along, SplitPoint::After(length))?;
            parts.extend(part);
            rest = after;
        }
        Ok(parts.into_iter().chain(rest).collect())
    }

    /// Tiles by 1 each loop of a structured op whose size is not a constant, and returns the op.
    #[verb(each_op, example(samples::MATMUL, r#"payload.match_op("linalg.matmul").scalarize();"#))]
    fn scalarize(ir: &mut Ir, op: Op) -> Result<Op> {
        let sizes = ir.cast::<Structured>(op).map(|op| op.static_loop_sizes(ir)).unwrap_or_default();
        let sizes: Vec<Mixed> = sizes.iter().map(|&size| i64::from(size == DYNAMIC).into()).collect();
        Ok(structured::tile(ir, op, &sizes)?.op)
    }

    /// Replaces a perfect nest of `for` loops by one loop, and returns it.
    ///
    /// It refuses unless the loop holds another whose bounds are known before the nest.
    #[verb(each_op, example(TWO_LOOPS, r#"payload.match_op("affine.for")[0].coalesce();"#))]
    fn coalesce(ir: &mut Ir, op: Op) -> Result<Op> {
        upstream::coalesce(ir, op)
    }

    /// Makes one loop of two in the same block, and returns it.
    ///
    /// It refuses unless they have the same bounds and steps, neither needs a result of the other,
    /// and neither may write memory that the other uses.
    #[verb(each_op, example(TWO_LOOPS, r#"let loops = payload.match_op("affine.for");
loops[0].fuse_sibling(loops[2]);"#))]
    fn fuse_sibling(ir: &mut Ir, op: Op, other: Op) -> Result<Op> {
        upstream::fuse_sibling(ir, op, other)
    }

    /// Replaces an `scf.forall` without results by an `scf.parallel`, and returns that.
    #[verb(each_op, example(FORALL, r#"payload.match_op("scf.forall").to_parallel();"#))]
    fn to_parallel(ir: &mut Ir, op: Op) -> Result<Op> {
        upstream::to_parallel(ir, op)
    }

    /// Replaces an `scf.forall` or `scf.parallel` without results by a nest of `scf.for`.
    ///
    /// Returns a list of the loops, outermost first.
    #[verb(each_op, example(FORALL, r#"payload.match_op("scf.forall").to_sequential();"#))]
    fn to_sequential(ir: &mut Ir, op: Op) -> Result<Made> {
        upstream::to_sequential(ir, op).map(Made::list)
    }

    /// Moves each op into a new private function called `name`, with a number added if need be.
    ///
    /// Returns `.function` and `.caller`, the call that stands where the op stood.
    #[verb(whole_module, example(FORALL, r#"payload.match_op("scf.forall").outline("kernel");"#))]
    fn outline(module: &mut Module, ops: &[OpRef], name: &str) -> Result<Arg> {
        let (mut functions, mut calls) = (vec![], vec![]);
        for &at in ops {
            if module.follow(at) != [at] {
                return Err(Error::new("an earlier op of the handle has taken this one with it"));
            }
            let [function, call] = upstream::outline(module, at, name)?;
            functions.push(function);
            calls.push(call);
        }
        Ok(Arg::Map([("function".into(), functions.into()), ("caller".into(), calls.into())].into()))
    }

    /// Reorders the arguments and results of a function, and of the calls to it.
    ///
    /// New argument `i` is old argument `arguments[i]`, and so too for `results`.
    #[verb(whole_module, keeps = Nothing, example(CALLED, r#"payload.match_function("scale").reorder_signature([2, 0, 1], [0]);"#))]
    fn reorder_signature(module: &mut Module, ops: &[OpRef], arguments: Vec<usize>, results: Vec<usize>) -> Result<()> {
        ops.iter().try_for_each(|&at| upstream::reorder_signature(module, at, &arguments, &results))
    }

    /// Drops each argument of a private function that all calls pass twice.
    #[verb(whole_module, keeps = Nothing, example(CALLED, r#"payload.match_function("scale").merge_arguments();"#))]
    fn merge_arguments(module: &mut Module, ops: &[OpRef]) -> Result<bool> {
        ops.iter().try_fold(false, |changed, &at| Ok(upstream::merge_arguments(module, at)? | changed))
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
        let ops = upstream::allocate(ir, op, &upstream::Placement { on_stack: stack == Some(true), space })?;
        Ok(Made::fields([("op", ops[0].into()), ("ops", ops.into())]))
    }

    /// Replaces a `tensor.empty` by a `bufferization.alloc_tensor`, and returns that.
    #[verb(each_op, example(TEMPORARY, r#"payload.match_op("tensor.empty").pin_empty();"#))]
    fn pin_empty(ir: &mut Ir, op: Op) -> Result<Op> {
        upstream::pin_empty(ir, op)
    }

    /// Computes temporaries in the outputs that elementwise ops will overwrite with them anyway.
    #[verb(each_root, example(TEMPORARY, "payload.reuse_outputs();"))]
    fn reuse_outputs(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(upstream::reuse_outputs(ir, root))
    }

    /// Replaces a `linalg.copy` between memrefs by a `memref.copy`, and returns that.
    #[verb(each_op, example(COPY, r#"payload.match_op("linalg.copy").to_memref_copy();"#))]
    fn to_memref_copy(ir: &mut Ir, op: Op) -> Result<Op> {
        upstream::to_memref_copy(ir, op)
    }
}
