//! Facts about a program that transforms need. Nothing here changes the IR.

pub mod bounds;
pub mod constants;
pub mod dependence;
pub mod effects;
pub mod floats;
pub mod lookups;
pub mod recurrence;
pub mod reduction;
pub mod reorder;
pub mod self_overlap;
pub mod uniform;
