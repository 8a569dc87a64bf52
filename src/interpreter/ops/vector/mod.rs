//! The `vector` dialect. A vector is its lanes in row-major order.

pub mod lanes;
pub mod masks;
pub mod memory;
pub mod reduce;
