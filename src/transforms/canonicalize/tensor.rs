//! Canonical forms of `tensor` ops.

use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[];
