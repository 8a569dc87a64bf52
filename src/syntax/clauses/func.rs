//! Hand-written syntax of the `func` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
