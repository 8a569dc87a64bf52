//! The meaning of each op, one file for each family.

mod affine;
mod bufferization;
mod calls;
mod complex;
mod constants;
mod control;
mod elementwise;
mod globals;
mod linalg;
mod loops;
mod memref;
mod shaped;
mod structured;
mod tensor;
mod vector;

pub use calls::Function;
pub use linalg::{is_decomposed, runnable};

use super::decode::{Decode, Table};
use crate::dialects::linalg::Structure;
use crate::dialects::scalar::Elementwise;
use crate::ir::{OpDef, Traits};

pub static TABLES: &[Table] = &[
    affine::OPS,
    bufferization::OPS,
    calls::OPS,
    complex::OPS,
    constants::OPS,
    control::OPS,
    elementwise::OPS,
    globals::OPS,
    linalg::OPS,
    loops::OPS,
    memref::OPS,
    shaped::OPS,
    tensor::OPS,
    vector::lanes::OPS,
    vector::masks::OPS,
    vector::memory::OPS,
    vector::reduce::OPS,
];

/// The decoder of the ops that are in no table.
pub fn by_interface(def: &OpDef) -> Option<Decode> {
    if def.interface::<Elementwise>().is_some() {
        Some(elementwise::decode)
    } else if def.interface::<Structure>().is_some() {
        Some(structured::decode)
    } else {
        def.has(Traits::CONSTANT).then_some(constants::decode)
    }
}
