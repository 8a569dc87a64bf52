//! Software prefetches: for any access some [`trips`] ahead, for the next rows of [`inputs`], and
//! for the panels of register [`tiles`].

mod inputs;
mod tiles;
mod trips;

pub use inputs::{Rules, prefetch_inputs};
pub use tiles::prefetch_tiles;
pub use trips::prefetch;
