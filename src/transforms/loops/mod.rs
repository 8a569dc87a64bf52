//! Transforms of loops and loop nests, for `scf` and `affine` alike.
//!
//! An affine loop stays affine where MLIR's rules allow, and becomes an `scf` loop elsewhere.

mod borders;
mod cells;
mod coalesce;
mod copies;
mod counted;
mod edges;
mod forall;
mod inline;
mod jam;
mod nest;
mod parallelize;
mod peel;
mod prefetch;
mod range;
mod sequential;
mod siblings;
mod to_scf;
mod unroll;

pub use self::edges::split_edges;
pub(super) use cells::carry_cells;
pub use coalesce::coalesce;
pub(crate) use copies::{copy_branches, copy_loop, is_if};
pub(super) use counted::Counted;
pub use forall::{to_parallel, to_sequential};
pub use inline::inline;
pub use jam::unroll_and_jam;
pub use nest::{TiledNest, interchange, tile};
pub use parallelize::{parallelize, to_scf_parallel};
pub use peel::{Peeled, peel, peel_first};
pub use prefetch::prefetch;
pub use range::{Range, without_redundant};
pub(super) use sequential::inline_point;
pub use sequential::make_sequential;
pub use siblings::fuse_sibling;
pub use to_scf::{build_bounds, legalize, normalize_operands, to_scf};
pub use unroll::{Unrolled, unroll, unroll_fully};
