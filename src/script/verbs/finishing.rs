//! The verbs of the finishing script, which work on whole functions just before code generation.

use super::{samples, verbs};
use crate::diagnostic::Result;
use crate::dialects::machine;
use crate::ir::{Ir, Op};
use crate::lower;
use crate::target::Target;
use crate::transforms::{loops, nontemporal, prefetch, share_loads, unscheduled};

const EXP: &str = "\
func.func @exp(%x: memref<4096xf32> {llvm.noalias}, %y: memref<4096xf32>) {
  %pad = arith.constant 0.0 : f32
  affine.for %i = 0 to 4096 step 16 {
    %v = vector.transfer_read %x[%i], %pad {in_bounds = [true]} : memref<4096xf32>, vector<16xf32>
    %e = math.exp %v : vector<16xf32>
    vector.transfer_write %e, %y[%i] {in_bounds = [true]} : vector<16xf32>, memref<4096xf32>
  }
  return
}";

const FILL_TILES: &str = "\
func.func @fill(%v: vector<4x16xf32>, %y: memref<4x4096xf32>) {
  %c0 = arith.constant 0 : index
  affine.for %j = 0 to 4096 step 16 {
    vector.transfer_write %v, %y[%c0, %j] {in_bounds = [true, true]} : vector<4x16xf32>, memref<4x4096xf32>
  }
  return
}";

const PANELS: &str = "\
func.func @panels(%x: memref<8x64xf32>, %w: memref<2x64x16xf32>, %y: memref<8x16xf32>) {
  %pad = arith.constant 0.0 : f32
  %zero = arith.constant dense<0.0> : vector<16xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %c64 = arith.constant 64 : index
  scf.for %i = %c0 to %c8 step %c1 {
    %sum = scf.for %k = %c0 to %c64 step %c1 iter_args(%s = %zero) -> vector<16xf32> {
      %a = vector.transfer_read %x[%i, %k], %pad {in_bounds = [true]} : memref<8x64xf32>, vector<1xf32>
      %b = vector.transfer_read %w[%c0, %k, %c0], %pad {in_bounds = [true, true]} : memref<2x64x16xf32>, vector<1x16xf32>
      %t = vector.contract {indexing_maps = [affine_map<(j, k) -> (k)>, affine_map<(j, k) -> (k, j)>, affine_map<(j, k) -> (j)>],
                            iterator_types = [\"parallel\", \"reduction\"]} %a, %b, %s : vector<1xf32>, vector<1x16xf32> into vector<16xf32>
      scf.yield %t : vector<16xf32>
    }
    vector.transfer_write %sum, %y[%i, %c0] {in_bounds = [true]} : vector<16xf32>, memref<8x16xf32>
  }
  return
}";

const TAPS: &str = "\
func.func @taps(%x: memref<18xf32>) -> (vector<16xf32>, vector<16xf32>, vector<16xf32>) {
  %pad = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %a = vector.transfer_read %x[%c0], %pad {in_bounds = [true]} : memref<18xf32>, vector<16xf32>
  %b = vector.transfer_read %x[%c1], %pad {in_bounds = [true]} : memref<18xf32>, vector<16xf32>
  %c = vector.transfer_read %x[%c2], %pad {in_bounds = [true]} : memref<18xf32>, vector<16xf32>
  return %a, %b, %c : vector<16xf32>, vector<16xf32>, vector<16xf32>
}";

verbs! {
    /// Vectorizes each structured op that is left, one register at a time, along a loop in which
    /// all its operands are contiguous.
    ///
    /// That is the innermost loop of the output, or else a reduction that may be reordered. An op
    /// that has no such loop is left as it is. Returns whether any was vectorized.
    #[verb(each_root, idle = "no structured op is left", example(samples::ADD, "payload.vectorize_unscheduled();"))]
    fn vectorize_unscheduled(ir: &mut Ir, root: Op, target: &Target) -> Result<bool> {
        Ok(unscheduled::vectorize_unscheduled(ir, root, target))
    }

    /// Turns all structured ops and all loops of a function into `scf.for`, or into `scf.parallel`
    /// where they run on threads.
    ///
    /// Call `bufferize` first, or loops on tensors lose their threads.
    #[verb(each_root, idle = "all loops are in that form", example(samples::AFFINE_SUM, "payload.lower_loops();"))]
    fn lower_loops(ir: &mut Ir, root: Op) -> Result<()> {
        require_function(ir, root)?;
        lower::lower_loops(ir)
    }

    /// Splits the masked trips off each `scf.for` whose other trips need no mask.
    ///
    /// `canonicalize` then removes those masks. Returns whether any loop was split.
    #[verb(
        each_root,
        idle = "no `scf.for` has a mask that only some trips need",
        example(samples::ADD, r#"payload.match_op("linalg.add").masked_vectorize([8]);
payload.peel_masked_loops();
payload.canonicalize();"#)
    )]
    fn peel_masked_loops(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(loops::split_edges(ir, root))
    }

    /// Writes outputs of `bytes` or more with non-temporal stores, in elementwise loops along a row.
    ///
    /// Such stores save reading each cache line first, and must be aligned. So the loop gets a
    /// copy for large outputs, with a masked first step up to an aligned address. It takes
    /// `scf.for` loops on buffers that the function does not read, on x86-64.
    ///
    /// A function that it changes is `finished`. Returns whether it changed any.
    #[verb(
        each_root,
        idle = "no elementwise vector loop writes long rows of a large buffer that is not read",
        example(EXP, "payload.lower_loops();\npayload.store_rows_nontemporal(8192);\npayload.canonicalize();")
    )]
    fn store_rows_nontemporal(ir: &mut Ir, root: Op, bytes: usize, target: &Target) -> Result<bool> {
        Ok(nontemporal::store_rows(ir, root, target, bytes as i64))
    }

    /// The same for mask-free loops that write one register to each of several rows, as transposes
    /// and stencils do.
    ///
    /// Each row has an alignment of its own, so native code shifts the lanes in registers. That
    /// needs AVX2 or AVX-512.
    #[verb(
        each_root,
        idle = "no mask-free loop writes a register to each of several rows of a large buffer that is not read",
        example(FILL_TILES, "payload.lower_loops();\npayload.store_tiles_nontemporal(8192);")
    )]
    fn store_tiles_nontemporal(ir: &mut Ir, root: Op, bytes: usize, target: &Target) -> Result<bool> {
        Ok(nontemporal::store_tiles(ir, root, target, bytes as i64))
    }

    /// Prefetches the function's arguments in the vector loops that would hold the hardware
    /// prefetcher back.
    ///
    /// Those are the `scf.for` loops with an op named in `slow`, with non-temporal stores, or that
    /// sum what the loop before has read. They fetch the next row, or if there is none `bytes`
    /// ahead. A loop that would fetch more than `lines` cache lines in a trip fetches none. Returns
    /// whether it added any prefetch.
    #[verb(
        each_root,
        idle = "no vector loop that reads an argument is slow enough",
        example(EXP, "payload.lower_loops();\npayload.prefetch_inputs([\"math.exp\"], 4096, 8);")
    )]
    fn prefetch_inputs(ir: &mut Ir, root: Op, slow: Vec<&str>, bytes: usize, lines: usize) -> Result<bool> {
        let rules = prefetch::Rules { slow: &slow, bytes: bytes as i64, lines };
        Ok(prefetch::prefetch_inputs(ir, root, &rules))
    }

    /// Prefetches for the register tiles of contractions, from buffers of `bytes` or more.
    ///
    /// The tiles that share a dense panel fetch the one after it, a little in each step of their
    /// sums. Before its sum, a tile fetches what its epilogue will read, and what the next tile
    /// starts from. Returns whether it added
    /// any prefetch.
    #[verb(
        each_root,
        idle = "no long loop around a `vector.contract` reuses a panel or is followed by reads",
        example(PANELS, "payload.prefetch_tiles(0);")
    )]
    fn prefetch_tiles(ir: &mut Ir, root: Op, bytes: usize) -> Result<bool> {
        Ok(prefetch::prefetch_tiles(ir, root, bytes as i64))
    }

    /// Replaces three or more vector reads of the same rows, a few elements apart, by one wider
    /// read and shuffles.
    ///
    /// Most of a stencil's loads would otherwise cross a cache line. Returns whether it shared any.
    #[verb(each_root, idle = "no three vector reads overlap", example(TAPS, "payload.share_loads();"))]
    fn share_loads(ir: &mut Ir, root: Op) -> Result<bool> {
        Ok(share_loads::share_loads(ir, root))
    }

    /// Says that a function needs no finishing script.
    ///
    /// Native code then only legalizes it. Of the verbs, only those of this family, `bufferize`,
    /// `canonicalize` and `cse` may still change it.
    #[verb(each_root, example(samples::SCF_LOOP, "payload.finished();"))]
    fn finished(ir: &mut Ir, root: Op) -> Result<()> {
        require_function(ir, root).map(|()| machine::set_finished(ir))
    }
}

fn require_function(ir: &Ir, op: Op) -> Result<()> {
    match op == ir.root() {
        true => Ok(()),
        false => Err(ir.error(op, format!("needs a function or a module, not `{}`", ir.name(op)))),
    }
}

/// Whether the verb `name` keeps non-temporal stores aligned and in their loops.
pub fn may_follow_finishing(name: &str) -> bool {
    VERBS.iter().any(|verb| verb.name == name)
        || ["bufferize", "canonicalize", "cse"].contains(&name)
}
