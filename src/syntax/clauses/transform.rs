//! Hand-written syntax of the `transform` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
