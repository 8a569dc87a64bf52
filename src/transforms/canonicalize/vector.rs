//! Canonical forms of `vector` ops.

use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[];
