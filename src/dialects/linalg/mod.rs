//! The `linalg` dialect.
//!
//! Nearly all of its ops are [`Structured`]: a nest of loops, one indexing map for each operand and
//! a scalar body. Named ops are rows of a table and carry their real body, so no transform needs
//! to tell them from `linalg.generic`.

mod aggregate;
mod generic;
mod named;
mod notation;
mod primitive;
mod recipe;
mod relayout;
mod structured;
mod verify;

pub use aggregate::{
    Softmax, Winograd, WinogradFilterTransform, WinogradInputTransform, WinogradOutputTransform,
    is_winograd,
};
pub use generic::{Generic, Index, IteratorType, Yield};
pub use named::*;
pub use notation::WindowSteps;
pub use primitive::{Broadcast, Map, Reduce, Transpose};
pub use recipe::{Cast, Function, complete, has_implied_body};
pub use relayout::{Pack, Packing, Unpack};
pub use structured::{Structure, Structured};

use crate::ir::EnumDef;

pub static ENUMS: &[&EnumDef] = &[IteratorType::DEF, Cast::DEF, Function::DEF];
