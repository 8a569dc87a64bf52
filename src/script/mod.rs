//! Scheduling: the verb table, handles, and the front ends that use them. No compiler logic lives
//! here.

pub mod engine;
mod files;
mod finish;
mod handle;
mod inspect;
mod iteration;
mod names;
mod nest;
mod pattern;
mod payload;
pub mod upstream;
mod value;
pub mod verbs;

pub use files::{read_from, read_source};
pub use finish::finish_and_lower;
pub use handle::{Handle, Outcome};
pub use iteration::LoopDependence;
pub use nest::loop_nest;
pub use pattern::{OpBuilder, Pattern};
pub use payload::{Payload, Step, Watcher};
pub use value::ValueHandle;
