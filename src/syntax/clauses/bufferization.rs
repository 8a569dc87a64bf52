//! Hand-written syntax of the `bufferization` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
