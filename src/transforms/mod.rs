//! What the verbs do: plain functions on IR. Each checks its preconditions, and refuses with a
//! reason.

pub mod allocation;
pub mod bufferize;
pub mod canonicalize;
pub mod distribute;
pub mod excerpt;
pub mod fastmath;
pub mod functions;
pub mod globals;
pub mod graph;
pub mod hoist;
mod joined;
pub mod loops;
pub mod masks;
pub(crate) mod motion;
pub mod overlap;
pub mod pattern_sets;
pub mod specialize;
pub mod structured;
mod tabulate;
pub mod unsigned;
pub mod vectorize;
