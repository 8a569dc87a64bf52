//! Verbs on loops.

use super::{Made, samples, verbs};
use crate::diagnostic::Result;
use crate::dialects::scf::LoopLike;
use crate::ir::{Ir, Module, Op, OpRef};
use crate::transforms::{self, canonicalize, loops};

const ROW_SUMS: &str = "\
func.func @row_sums(%x: memref<6x20xf32> {llvm.noalias}, %sums: memref<6xf32>) {
  %zero = arith.constant 0.0 : f32
  affine.for %i = 0 to 6 {
    %sum = affine.for %j = 0 to 20 iter_args(%acc = %zero) -> f32 {
      %v = affine.load %x[%i, %j] : memref<6x20xf32>
      %next = arith.addf %acc, %v : f32
      affine.yield %next : f32
    }
    affine.store %sum, %sums[%i] : memref<6xf32>
  }
  return
}";

const TILES: &str = "\
func.func @total(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %total = scf.for %i = %c0 to %n step %c8 iter_args(%acc = %c0) -> index {
    %size = affine.min affine_map<(i)[n] -> (8, n - i)>(%i)[%n]
    %next = arith.addi %acc, %size : index
    scf.yield %next : index
  }
  return %total : index
}";

const CALL: &str = "\
func.func private @square(%x: f32) -> f32 {
  %r = arith.mulf %x, %x : f32
  return %r : f32
}
func.func @fourth(%x: f32) -> f32 {
  %a = call @square(%x) : (f32) -> f32
  %b = call @square(%a) : (f32) -> f32
  return %b : f32
}";

fn parts(main: Op, rest: Option<Op>) -> Made {
    Made::fields([("main", main.into()), ("rest", rest.into())])
}

verbs! {
    /// Vectorizes a loop of `affine` or `scf`, so that each lane does one iteration.
    ///
    /// `sizes[0]` is the number of lanes for the loop itself. A further size is for the one loop
    /// directly inside, and makes the vectors 2-D; 0 leaves a loop as it is. Other inner loops are
    /// run by all lanes together, and an `if` becomes a mask.
    ///
    /// Where the trip count may not be a multiple of the size, the last step runs under a mask.
    /// Reductions (add, subtract, mul, min, max, and, or, xor; in `iter_args`, or in one element of
    /// memory) get a partial result in each lane, which changes the order of a float sum. Accesses
    /// that are not contiguous become gathers and scatters. Memrefs that may overlap are tested at
    /// run time, outside the whole nest, and the scalar loops are kept for when they do.
    ///
    /// Returns the new loop. Refuses a dependence between lanes, and names its two accesses.
    #[verb(each_op, by_loop = 0, example(samples::AFFINE_SUM, r#"payload.match_op("affine.for").super_vectorize([8]);"#))]
    fn super_vectorize(ir: &mut Ir, op: Op, sizes: Vec<usize>) -> Result<Op> {
        transforms::vectorize::super_vectorize(ir, op, &sizes)
    }

    /// Runs the iterations of a loop on threads.
    ///
    /// An `scf.for` or `affine.for` must be shown parallel, which `op.is_parallel` tells beforehand.
    /// Its reductions get a partial result on each thread, and memrefs that may overlap are tested
    /// at run time. `scf.forall`, `scf.parallel` and `affine.parallel` are taken at their word
    /// unless their subscripts show a race. Without this verb or `tile_parallel` they too run on
    /// one thread.
    ///
    /// Returns the parallel loop. Refuses a race, and names its two accesses.
    #[verb(each_op, example(ROW_SUMS, r#"payload.match_op("affine.for")[0].parallelize();"#))]
    fn parallelize(ir: &mut Ir, op: Op) -> Result<Op> {
        loops::parallelize(ir, op)
    }

    /// Splits the last, partial step off a loop, so that the tiles in the loop are all full.
    ///
    /// Returns `.main`, the loop, and `.rest`, an `scf.if` around a copy of the body. `.rest` is
    /// empty if no partial step can be left. Handles to ops in the body stay with `.main`.
    /// With `#{front: true}` it is the first iteration that is split off.
    #[verb(each_op, example(TILES, r#"payload.match_op("scf.for").peel();"#))]
    fn peel(ir: &mut Ir, op: Op, front: Option<bool>) -> Result<Made> {
        let peel = if front == Some(true) { loops::peel_first } else { loops::peel };
        peel(ir, op).map(|peeled| parts(peeled.main, peeled.rest))
    }

    /// Gives the last, partial iteration of a loop over tiles its own copy of the body for each of
    /// `sizes`.
    ///
    /// The smallest size that holds the tile is chosen at run time, so an edge can use narrower
    /// vectors than the full tiles. A handle to an op in the body then names all its copies,
    /// largest first, and `max_extents` tells them apart.
    #[verb(each_op, example(samples::ADD, r#"payload.match_op("linalg.add").tile([16]).loops[0].specialize([8]);"#))]
    fn specialize(ir: &mut Ir, op: Op, sizes: Vec<i64>) -> Result<()> {
        transforms::specialize::specialize(ir, op, &sizes)
    }

    /// Repeats a loop's body `factor` times in each iteration, or without a factor removes the loop.
    ///
    /// With a factor any trip count works: the result has `.main`, and `.rest`, a loop over the
    /// iterations left over if there can be any. Without one, the trip count needs a known bound.
    /// A handle to an op in the body then names all its copies.
    #[verb(each_op, example(samples::SCF_LOOP, r#"payload.match_op("scf.for").unroll(2);"#))]
    fn unroll(ir: &mut Ir, op: Op, factor: Option<usize>) -> Result<Made> {
        match factor {
            Some(factor) => loops::unroll(ir, op, factor).map(|done| parts(done.main, done.rest)),
            None => loops::unroll_fully(ir, op).map(Into::into),
        }
    }

    /// Runs `factor` iterations of a loop side by side, inside one copy of its inner loops.
    ///
    /// The iterations then share loads and give the processor independent work. Results do not
    /// change: a float reduction of the loop itself is split only under `fastmath<reassoc>`.
    /// Memrefs that may overlap are tested at run time. An inner loop whose bounds change from
    /// iteration to iteration is shared over the range that they have in common. The loop may carry
    /// a tensor that it updates by slices.
    ///
    /// Returns `.main` and `.rest`, as `unroll` does. Refuses a dependence that this would reverse.
    #[verb(each_op, example(ROW_SUMS, r#"payload.match_op("affine.for")[0].unroll_and_jam(2);"#))]
    fn unroll_and_jam(ir: &mut Ir, op: Op, factor: usize) -> Result<Made> {
        loops::unroll_and_jam(ir, op, factor).map(|done| parts(done.main, done.rest))
    }

    /// Fetches into the cache what a memref access will touch `distance` iterations later.
    ///
    /// The iterations are those of the innermost loop that the address grows with. On a loop, it
    /// does this for every read whose address grows with that loop. A vector gets one prefetch for
    /// each cache line.
    ///
    /// Returns the `memref.prefetch` ops. Refuses if there is no such access.
    #[verb(each_op, example(samples::SCF_LOOP, r#"payload.match_op("memref.load").prefetch(64);"#))]
    fn prefetch(ir: &mut Ir, op: Op, distance: i64) -> Result<Vec<Op>> {
        crate::transforms::prefetch::prefetch(ir, op, distance)
    }

    /// Replaces calls by the bodies of the functions that they call.
    ///
    /// On a `func.call`, inlines it, and refuses if the function has no body or is `no_inline`.
    /// On any other op, inlines the calls in it that can be. Calls in the inlined bodies stay calls.
    /// Returns whether anything changed.
    #[verb(whole_module, idle = "there is no call of a function with a body that may be inlined", example(CALL, r#"payload.match_function("fourth").inline();"#))]
    fn inline(module: &mut Module, ops: &[OpRef]) -> Result<bool> {
        loops::inline(module, ops)
    }

    /// Replaces a perfect nest of `for` loops by one loop, and returns it.
    ///
    /// It refuses unless the loop holds another whose bounds are known before the nest.
    #[verb(each_op, example(samples::TWO_LOOPS, r#"payload.match_op("affine.for")[0].coalesce();"#))]
    fn coalesce(ir: &mut Ir, op: Op) -> Result<Op> {
        loops::coalesce(ir, op)
    }

    /// Makes one loop of two in the same block, and returns it.
    ///
    /// Neighbouring `for` loops with no results and steps of 1 may differ in their bounds, and the
    /// second may depend on the first. It then lags by `shift` iterations, by default the fewest
    /// that keep each dependence, and an `if` guards a body where it has no iteration.
    ///
    /// It refuses other loops unless they have the same bounds and steps, neither needs a result of
    /// the other, and neither may write memory that the other uses.
    #[verb(each_op, example(samples::TWO_LOOPS, r#"let loops = payload.match_op("affine.for");
loops[0].fuse_sibling(loops[2]);"#))]
    fn fuse_sibling(ir: &mut Ir, op: Op, other: Op, shift: Option<usize>) -> Result<Op> {
        loops::fuse_sibling(ir, op, other, shift)
    }

    /// Replaces a loop that has at most one trip by what it does, and says whether it was one.
    #[verb(each_op, idle = "the loop may have several trips", example(ROW_SUMS, r#"payload.match_op("affine.for")[0].unroll(6).main.dissolve();"#))]
    fn dissolve(ir: &mut Ir, op: Op) -> Result<bool> {
        let is_counted = ir.def(op).interface::<LoopLike>().is_some_and(|it| it.inits.is_some());
        Ok(is_counted && canonicalize::dissolve_short_loop(&mut ir.before(op), op).is_some())
    }

    /// Replaces an `scf.forall` without results by an `scf.parallel`, and returns that.
    ///
    /// A `for` loop whose iterations share nothing becomes the parallel loop of its dialect. Unlike
    /// `parallelize`, this starts no threads.
    #[verb(each_op, example(samples::FORALL, r#"payload.match_op("scf.forall").to_parallel();"#))]
    fn to_parallel(ir: &mut Ir, op: Op) -> Result<Op> {
        loops::to_parallel(ir, op)
    }

    /// Replaces an `scf.forall` or `scf.parallel` without results by a nest of `scf.for`.
    ///
    /// Returns a list of the loops, outermost first.
    #[verb(each_op, example(samples::FORALL, r#"payload.match_op("scf.forall").to_sequential();"#))]
    fn to_sequential(ir: &mut Ir, op: Op) -> Result<Made> {
        loops::to_sequential(ir, op).map(Made::list)
    }
}
