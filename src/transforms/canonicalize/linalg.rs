//! Canonical forms of `linalg` ops.

use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[];
