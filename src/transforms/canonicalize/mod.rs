//! Patterns that are always worth applying.

pub mod affine;
pub mod arith;
pub mod linalg;
pub mod memref;
pub mod scf;
pub mod tensor;
pub mod vector;
