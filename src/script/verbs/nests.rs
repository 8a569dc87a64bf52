//! Verbs that restructure nests of loops over memrefs.

use super::{Made, verbs};
use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::transforms::loops::{self, Pieces};

const SOLVE: &str = "\
func.func @solve(%l: memref<8x8xf32> {llvm.noalias}, %b: memref<8xf32> {llvm.noalias}, %x: memref<8xf32>) {
  affine.for %i = 0 to 8 {
    %start = affine.load %b[%i] : memref<8xf32>
    affine.store %start, %x[%i] : memref<8xf32>
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %a = affine.load %l[%i, %j] : memref<8x8xf32>
      %known = affine.load %x[%j] : memref<8xf32>
      %own = affine.load %x[%i] : memref<8xf32>
      %term = arith.mulf %a, %known : f32
      %next = arith.subf %own, %term : f32
      affine.store %next, %x[%i] : memref<8xf32>
    }
  }
  return
}";

const COLUMN_SUMS: &str = "\
func.func @column_sums(%x: memref<6x20xf32> {llvm.noalias}, %sums: memref<20xf32>) {
  %zero = arith.constant 0.0 : f32
  %s = memref.alloca() : memref<f32>
  affine.for %j = 0 to 20 {
    affine.store %zero, %s[] : memref<f32>
    affine.for %i = 0 to 6 {
      %v = affine.load %x[%i, %j] : memref<6x20xf32>
      %old = affine.load %s[] : memref<f32>
      %new = arith.addf %old, %v : f32
      affine.store %new, %s[] : memref<f32>
    }
    %sum = affine.load %s[] : memref<f32>
    affine.store %sum, %sums[%j] : memref<20xf32>
  }
  return
}";

const SHIFT: &str = "\
func.func @shift(%x: memref<20xf32>, %y: memref<20xf32>) {
  affine.for %i = 0 to 20 {
    affine.if affine_set<(i) : (i - 1 >= 0)>(%i) {
      %v = affine.load %x[%i - 1] : memref<20xf32>
      affine.store %v, %y[%i] : memref<20xf32>
    }
  }
  return
}";

const ROTATE: &str = "\
func.func @rotate(%x: memref<6x8xf32> {llvm.noalias}, %row: memref<8xf32>) {
  affine.for %i = 0 to 6 {
    affine.for %j = 0 to 8 {
      %v = affine.load %x[%i, %j] : memref<6x8xf32>
      affine.store %v, %row[%j] : memref<8xf32>
    }
    affine.for %k = 0 to 8 {
      %v = affine.load %row[7 - %k] : memref<8xf32>
      affine.store %v, %x[%i, %k] : memref<6x8xf32>
    }
  }
  return
}";

const TWO_STEPS: &str = "\
func.func @two_steps(%x: memref<20xf32> {llvm.noalias}, %y: memref<20xf32>) {
  affine.for %i = 0 to 20 {
    %v = affine.load %x[%i] : memref<20xf32>
    affine.store %v, %y[%i] : memref<20xf32>
  }
  affine.for %j = 0 to 19 {
    %v = affine.load %y[%j + 1] : memref<20xf32>
    affine.store %v, %x[%j] : memref<20xf32>
  }
  return
}";

const CLAMP: &str = "\
func.func @clamp(%x: memref<20xi32>, %limits: memref<20xi32>) {
  affine.for %i = 1 to 20 {
    %v = affine.load %x[%i] : memref<20xi32>
    %limit = affine.load %limits[%i] : memref<20xi32>
    %is_over = arith.cmpi sgt, %v, %limit : i32
    scf.if %is_over {
      %last = affine.load %x[%i - 1] : memref<20xi32>
      affine.store %last, %x[%i] : memref<20xi32>
    } else {
      affine.store %limit, %x[%i] : memref<20xi32>
    }
  }
  return
}";

fn pieces(pieces: Pieces) -> Made {
    let Pieces { before, main, after } = pieces;
    Made::fields([("before", before.into()), ("main", main.into()), ("after", after.into())])
}

const ECHO: &str = "\
func.func @echo(%x: memref<64xf32>, %delay: i32) {
  affine.for %i = 16 to 48 {
    %now = arith.index_cast %i : index to i32
    %then = arith.subi %now, %delay overflow<nsw> : i32
    %at = arith.index_cast %then : i32 to index
    %heard = memref.load %x[%at] : memref<64xf32>
    affine.store %heard, %x[%i] : memref<64xf32>
  }
  return
}";

verbs! {
    /// Gives the statements of a loop their own loops, as far as the dependences allow.
    ///
    /// Statements that share a value, or depend on each other in a cycle, stay together. With
    /// `around`, an op in the loop, only its loop is set apart from those before and after it, and
    /// handles to the old loop follow that one.
    ///
    /// Returns the loops, in order. Refuses if there would be just one, and names a dependence.
    #[verb(each_op, example(SOLVE, r#"payload.named("i").fission();"#))]
    fn fission(ir: &mut Ir, op: Op, around: Option<Op>) -> Result<Vec<Op>> {
        loops::fission(ir, op, around)
    }

    /// Adds `factor` times the variable of the loop `outer` to that of a loop inside it.
    ///
    /// The iterations keep their order, but dependences that ran backwards along this loop may now
    /// run forwards, so that `interchange`, `tile` and `unroll_and_jam` make wavefronts and time tiles.
    /// Returns the loop.
    #[verb(each_op, example(SOLVE, r#"payload.named("j").skew(payload.named("i"), 2);"#))]
    fn skew(ir: &mut Ir, op: Op, outer: Op, factor: i64) -> Result<Op> {
        loops::skew(ir, op, outer, factor)
    }

    /// Runs the iterations of a loop from the last to the first, and returns it.
    ///
    /// Refuses a dependence between two iterations, but for a reduction that allows any order.
    #[verb(each_op, example(SHIFT, r#"payload.named("i").reverse();"#))]
    fn reverse(ir: &mut Ir, op: Op) -> Result<Op> {
        loops::reverse(ir, op)
    }

    /// Cuts out the interior of a loop, in which the `if`s that test its variable all hold, and go.
    ///
    /// In a loop with no such `if`, it cuts out the one iteration that writes an element which all
    /// the others read, as `d[i][k]` is in `d[i][j] = min(d[i][j], d[i][k] + d[k][j])`.
    ///
    /// Returns the loops `.before`, `.main` and `.after`; one that would never run is empty.
    #[verb(each_op, example(SHIFT, r#"payload.named("i").separate();"#))]
    fn separate(ir: &mut Ir, op: Op) -> Result<Made> {
        loops::separate(ir, op).map(pieces)
    }

    /// Splits each loop in a loop into the range that all its iterations share, and the rest.
    ///
    /// In a tile, that parts a triangle into a rectangle and a small triangle, which `fission` can
    /// then set apart. Handles stay with the shared ranges. Returns whether anything changed.
    #[verb(each_op, example(SOLVE, r#"payload.named("i").tile([4]).op.split_inner();"#))]
    fn split_inner(ir: &mut Ir, op: Op) -> Result<bool> {
        loops::split_inner(ir, op)
    }

    /// Splits the loop around a load or store where its address first is a multiple of `bytes`.
    ///
    /// Vectors in `.main` then lie within cache lines. `.before` has the iterations up to there.
    /// With `least` it stops early enough to leave `.main` that many, so a short loop stays unaligned.
    #[verb(each_op, example(SOLVE, r#"payload.named("a").align(16);"#))]
    fn align(ir: &mut Ir, op: Op, bytes: i64, least: Option<usize>) -> Result<Made> {
        loops::align(ir, op, bytes, least.map(|it| it.try_into().unwrap_or(u32::MAX))).map(pieces)
    }

    /// Puts an op with no results into a loop whose only iteration is `index`, and returns that.
    ///
    /// `fuse_sibling` can then move it into one iteration of a neighbour, as the update of a border.
    #[verb(each_op, example(SHIFT, r#"payload.named("i").enclose(0);"#))]
    fn enclose(ir: &mut Ir, op: Op, index: i64) -> Result<Op> {
        loops::enclose(ir, op, index)
    }

    /// Turns variables into values: each `memref.alloca` that is only loaded and stored, at constant
    /// subscripts.
    ///
    /// A loop then carries a variable only if one iteration needs it from another, so temporaries
    /// become private. Returns whether anything changed.
    #[verb(each_root, idle = "no `memref.alloca` is a plain variable", example(COLUMN_SUMS, "payload.promote_scalars();"))]
    fn promote_scalars(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(loops::promote_scalars(ir, root))
    }

    /// Keeps in values the elements that loops use over and over.
    ///
    /// Stores are forwarded to loads, and dropped if they are overwritten unread. A loop carries an
    /// element that all its iterations update, and one that each leaves for the next. Memrefs that
    /// may overlap are tested at run time. Returns whether anything changed.
    #[verb(each_root, idle = "no loop uses an element twice", example(SOLVE, "payload.scalar_replace();"))]
    fn scalar_replace(ir: &mut Ir, root: Op) -> Result<bool> {
        loops::scalar_replace(ir, root)
    }

    /// Moves the scalars that a loop carries to memory, with an element for each iteration of the
    /// loops from `along` inwards, or else of the one around it. Along itself, it has one element.
    ///
    /// A value that ends up in an element which nothing touches meanwhile is kept there, and any
    /// other in a new buffer. `interchange` and `tile` do this by themselves. Returns the loop.
    #[verb(each_op, example(COLUMN_SUMS, r#"payload.promote_scalars();
payload.named("i").expand();"#))]
    fn expand(ir: &mut Ir, op: Op, along: Option<Op>) -> Result<Op> {
        loops::expand(ir, op, along)
    }

    /// Gives each iteration of a loop its own copy of the arrays that it writes before it reads them.
    ///
    /// Stores that fill the same boxes in each iteration must have written each element that is used.
    /// Afterwards the array gets what the last iteration has left. The new buffer has a
    /// slice for each iteration, so `tile` a long loop first. Returns the loop.
    #[verb(each_op, example(ROTATE, r#"payload.named("i").expand_arrays();"#))]
    fn expand_arrays(ir: &mut Ir, op: Op) -> Result<Op> {
        loops::expand_arrays(ir, op)
    }

    /// Replaces each `scf.if` on scalars by both its sides and selects, where that is harmless.
    ///
    /// A side may load elements that surely exist, and end in a store. The other side, or an earlier
    /// op, must store to the same element. Returns whether anything changed.
    #[verb(each_root, idle = "there is no `scf.if` whose sides may both run", example(CLAMP, "payload.to_selects();"))]
    fn to_selects(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(loops::to_selects(ir, root))
    }

    /// Turns a rectangular nest into a `linalg.generic` on its memrefs, and returns that.
    ///
    /// The nest may be a contraction, a convolution, a reduction or elementwise. Statements between
    /// its loops get loops of their own first. Loads whose subscripts fall, or are not affine, stay
    /// in the body. Refuses any dependence but that of an element on itself.
    ///
    /// As in any contraction, a product of two elements may then be fused with its sum.
    #[verb(each_op, example(COLUMN_SUMS, r#"payload.promote_scalars();
payload.named("j").to_linalg();"#))]
    fn to_linalg(ir: &mut Ir, op: Op) -> Result<Op> {
        loops::to_linalg(ir, op)
    }

    /// Fuses each two neighbouring loops that use one memref, as `fuse_sibling` does, and then the
    /// loops in them.
    ///
    /// The second may lag by up to two iterations. Returns whether anything changed.
    #[verb(each_root, idle = "no two neighbouring loops share a memref and may be fused", example(TWO_STEPS, "payload.fuse_nests();"))]
    fn fuse_nests(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(loops::fuse_nests(ir, root))
    }

    /// Tests once, before a loop, that the memrefs which it writes overlap no others that it uses.
    ///
    /// The verbs that follow then need no tests of their own. A copy of the loop runs if the test
    /// fails; `h.is_fallback` tells it apart. Returns the loop.
    #[verb(each_op, example(SHIFT, r#"payload.named("i").test_overlap();"#))]
    fn test_overlap(ir: &mut Ir, op: Op) -> Result<Op> {
        loops::test_overlap(ir, op)
    }

    /// Computes in `index` the subscripts that a front end computes in narrower integers, so that
    /// dependences and strides show.
    ///
    /// That takes indices that are shown to fit their type, and what is computed from them with
    /// `overflow<nsw>` or within bounds that fit too.
    #[verb(each_root, idle = "no subscript is computed with no overflow from an index that fits its type", example(ECHO, "payload.widen_subscripts();"))]
    fn widen_subscripts(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(loops::widen_subscripts(ir, root))
    }

    /// Gives a loop three copies, chosen by the distance of a dependence that only run time tells,
    /// as in `x[i] += x[i - d]`.
    ///
    /// The handle then names the copy for a distance of at least `lanes`, that for a shorter one, and
    /// that for none above 0. The first and the last can run in that many lanes.
    #[verb(each_op, example(ECHO, "payload.widen_subscripts();\npayload.named(\"i\").specialize_distance(8);"))]
    fn specialize_distance(ir: &mut Ir, op: Op, lanes: usize) -> Result<()> {
        crate::transforms::specialize::specialize_distance(ir, op, lanes)
    }
}
