//! Hand-written syntax of the `arith` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
