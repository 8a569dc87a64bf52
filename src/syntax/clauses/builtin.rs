//! Hand-written syntax of the `builtin` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
