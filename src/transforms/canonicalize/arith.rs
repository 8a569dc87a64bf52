//! Canonical forms of `arith` ops.

use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[];
