//! Hand-written syntax of the `affine` dialect.

use super::Clause;

pub static CLAUSES: &[Clause] = &[];
