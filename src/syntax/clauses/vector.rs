//! Hand-written syntax of the `vector` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
