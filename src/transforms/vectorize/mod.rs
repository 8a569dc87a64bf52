//! Vectorization: one widener, which turns a scalar body into vector ops, and its front ends.
//!
//! A front end decides which iterations share a vector, proves that they may, and builds the loops
//! around them: [`structured`] for linalg ops and pads, [`loops`] for `scf` and `affine` loops,
//! and [`skip`] for the test of a block of a recurrence. What happens to each op of the body is up to [`widen`].

mod loops;
mod skip;
mod structured;
mod widen;

pub use loops::super_vectorize;
pub use skip::skip_ahead;
pub use structured::masked_vectorize;
