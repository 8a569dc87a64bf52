//! Hand-written syntax of the `linalg` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
