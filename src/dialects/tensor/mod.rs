//! The `tensor` dialect.

mod create;
mod element;
mod reshape;
mod slice;

pub use create::{Concat, Empty, FromElements, Generate, Pad, Splat, Yield, empty, empty_like};
pub use element::{Dim, Extract, Gather, Insert, Rank, Scatter};
pub use reshape::{Bitcast, Cast, CollapseShape, ExpandShape, Reshape};
pub use slice::{ExtractSlice, InsertSlice, ParallelInsertSlice};

use crate::ir::{EnumDef, OpDef};

pub static OPS: &[&OpDef] = &[
    Bitcast::DEF,
    Cast::DEF,
    CollapseShape::DEF,
    Concat::DEF,
    Dim::DEF,
    Empty::DEF,
    ExpandShape::DEF,
    Extract::DEF,
    ExtractSlice::DEF,
    FromElements::DEF,
    Gather::DEF,
    Generate::DEF,
    Insert::DEF,
    InsertSlice::DEF,
    Pad::DEF,
    ParallelInsertSlice::DEF,
    Rank::DEF,
    Reshape::DEF,
    Scatter::DEF,
    Splat::DEF,
    Yield::DEF,
];
pub static ENUMS: &[&EnumDef] = &[];
