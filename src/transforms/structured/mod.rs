//! Transforms of linalg's structured ops: tiling, fusion, packing and their kin.
//!
//! Each checks its preconditions and is right or refuses. `tileable` describes what a tile of an
//! op touches, `order` says in which orders tiles may run, and [`form`] rebuilds an op around
//! its body. The other files are the transforms.

pub(super) mod arguments;
mod decompose;
mod destination;
pub mod form;
mod fuse;
mod nest;
mod neutral;
mod order;
mod pack;
mod pad;
mod panels;
mod precompute;
mod promote;
mod reach;
mod reshape;
mod selection;
mod sizes;
mod slide;
mod split_reduction;
mod tile;
mod tileable;
mod to_lookups;
mod to_loops;
mod to_named;
mod unroll;

pub use decompose::Expansion;
pub use decompose::{LoweredPack, LoweredUnpack, decompose, lower_pack, lower_unpack};
pub use destination::into_destination_style;
pub use form::{generalize, interchange};
pub use fuse::{
    Recompute, fuse_all_elementwise, fuse_elementwise, fuse_into, fuse_producers, rematerialize,
};
pub use order::{feeds_only_itself, make_points_independent, reduction};
pub use pack::{Packed, pack, pack_greedily, transpose_pack};
pub use pad::{Copies, CopyBack, Length, Padded, pad};
pub use panels::{Panels, pack_panels};
pub use precompute::{Staging, highest_loop, precompute};
pub use promote::{Promoted, promote};
pub use reshape::{Unfolded, drop_unit_dims, drop_unit_window, flatten, img2col};
pub use sizes::{MultitileSizes, continuous_tile_sizes, multitile_sizes, tile_counts};
pub use slide::slide;
pub use split_reduction::{Partials, SplitReduction, split_reduction};
pub use tile::{Schedule, SplitPoint, TileSize, Tiled, split, tile, tile_with};
pub use to_lookups::to_lookups;
pub use to_loops::to_loops;
pub use to_named::to_named;
pub use unroll::unroll_reduction;
