//! The rewrite engine: named patterns, the worklist driver, CSE and dead code.

mod constants;
mod cse;
mod driver;
mod pattern;

pub use cse::{cse, erase_dead};
pub use driver::{apply, fold};
pub use pattern::{Pattern, PatternSet, Rewrite, Root};
