//! IR-to-IR steps from any program down to what `codegen` takes.

pub mod affine;
pub mod parallel;
