//! Hand-written syntax of the `tensor` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
