//! Canonical forms of `memref` ops.

use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[];
