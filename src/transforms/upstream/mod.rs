//! Transforms that schedules in MLIR's `transform` dialect ask for, and that lanecraft's own
//! scripts seldom need.

mod allocation;
mod functions;
mod loops;
mod patterns;
mod vectors;

pub use allocation::{Placement, allocate, pin_empty, reuse_outputs, to_memref_copy};
pub use functions::{merge_arguments, outline, reorder_signature};
pub use loops::{coalesce, fuse_sibling, to_parallel, to_sequential};
pub use patterns::apply_patterns;
