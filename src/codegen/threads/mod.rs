//! The layer between parallel loops and OpenMP, which each object with such a loop carries.
//!
//! `runtime.ll` hands out the pieces of a loop, backs off when cores are busy, and readies OpenMP for
//! `fork` and `dlclose`. `quota.ll` finds how many CPUs a container grants.

use super::llvm::{Function, Moment, Ty, Val};
use super::part::Part;

/// The OpenMP runtime that comes with GCC.
pub const OPENMP: &str = "libgomp.so.1";

/// The [shared name](super::plan::Plan::shared_name) of the function that must run once in a
/// process before any loop does.
pub const START: &str = "start_threads";

/// The most pieces that a loop may have.
pub const MAX_PIECES: i64 = 4096;

/// Puts the layer in `part`. A library starts it when it is loaded.
pub fn define_runtime(part: &Part) {
    part.link_runtime(concat!(include_str!("runtime.ll"), include_str!("quota.ll")));
    if !part.mode.is_jit() {
        part.ll.call_at(Moment::Load, &part.plan.shared_name(START));
    }
}

impl<'l> Part<'_, 'l> {
    /// How many threads a loop is cut for.
    pub fn allowed_threads(&self) -> Val<'l> {
        match self.ll.target.threads {
            Some(threads) => self.ll.index(threads.into()),
            None => self.ll.call_c("omp_get_max_threads", &[], &[Ty::I32])[0].signed(Ty::I64),
        }
    }

    /// Calls `piece(record, number, thread)` for each number below `pieces`, on at most `allowed`
    /// threads.
    pub fn run_pieces(
        &self,
        piece: &Function<'l>,
        record: Val<'l>,
        pieces: Val<'l>,
        allowed: Val<'l>,
    ) {
        let ll = self.ll;
        ll.when(pieces.eq(1), || _ = piece.call(&[record, ll.index(0), ll.index(0)]));
        ll.when(pieces.ne(1), || {
            let arguments = [piece.address(), record, pieces, allowed];
            ll.call_c(&self.plan.shared_name("parallel"), &arguments, &[]);
        });
    }
}
