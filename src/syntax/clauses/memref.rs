//! Hand-written syntax of the `memref` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
