//! Hand-written syntax of the `cf` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
