//! What the verbs do: plain functions on IR. Each checks its preconditions, and refuses with a
//! reason.

pub mod allocation;
pub mod bufferize;
pub mod canonicalize;
pub mod distribute;
pub mod excerpt;
pub mod fastmath;
pub mod freeze;
pub mod functions;
pub mod globals;
pub mod graph;
pub mod guard;
pub mod hoist;
pub mod loop_independent;
pub mod loops;
pub mod masks;
mod materialize;
pub(crate) mod motion;
pub mod narrow;
pub mod nontemporal;
pub mod overlap;
mod pad_and_concat;
pub mod pattern_sets;
pub mod prefetch;
pub mod privatize;
pub mod recurrences;
pub mod share_loads;
pub mod specialize;
pub mod structured;
mod tabulate;
mod temporaries;
mod tidy;
pub mod unscheduled;
pub mod unsigned;
pub mod vectorize;
