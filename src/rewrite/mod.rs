//! The rewrite engine: named patterns, the worklist driver, CSE and dead code.

mod pattern;

pub use pattern::{Pattern, PatternSet, Rewrite, Root};
