//! Canonical forms of `affine` ops.

use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[];
