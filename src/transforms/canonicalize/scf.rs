//! Canonical forms of `scf` ops.

use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[];
