//! The `affine` dialect: index arithmetic, loops and accesses given by affine maps.

mod applied;
mod arithmetic;
mod control;
mod dma;
mod expand;
mod linearize;
mod memory;
mod scope;

pub use applied::{AppliedMap, Extremum};
pub use arithmetic::{Apply, Max, Min, add, apply, max, min, sub};
pub use control::{For, Groups, If, Parallel, Yield};
pub use dma::{DmaStart, DmaWait};
pub use expand::expand;
pub use linearize::{DelinearizeIndex, LinearizeIndex};
pub use memory::{Load, MemoryOp, Prefetch, Store, VectorLoad, VectorStore};
pub use scope::{is_dim, is_symbol};

use crate::ir::{EnumDef, OpDef};

pub static OPS: &[&OpDef] = &[
    Apply::DEF,
    DelinearizeIndex::DEF,
    DmaStart::DEF,
    DmaWait::DEF,
    For::DEF,
    If::DEF,
    LinearizeIndex::DEF,
    Load::DEF,
    Max::DEF,
    Min::DEF,
    Parallel::DEF,
    Prefetch::DEF,
    Store::DEF,
    VectorLoad::DEF,
    VectorStore::DEF,
    Yield::DEF,
];
pub static ENUMS: &[&EnumDef] = &[];
