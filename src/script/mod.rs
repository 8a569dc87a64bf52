//! Scheduling: the verb table, and the front ends that call it. No compiler logic lives here.

mod payload;
pub mod verbs;

pub use payload::{Payload, Step, Watcher};
