//! Patterns that are always worth applying.

pub mod affine;
pub mod arith;
pub mod linalg;
pub mod memref;
pub mod scf;
pub mod tensor;
pub mod vector;

pub use self::scf::dissolve_short_loop;
use std::sync::LazyLock;

use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::rewrite::{self, Pattern, PatternSet};

/// The patterns of all dialects, for sets that add their own.
pub fn patterns() -> impl Iterator<Item = &'static Pattern> {
    [
        arith::PATTERNS,
        affine::PATTERNS,
        scf::PATTERNS,
        tensor::PATTERNS,
        memref::PATTERNS,
        linalg::PATTERNS,
        vector::PATTERNS,
    ]
    .into_iter()
    .flatten()
}

/// Simplifies `root` and all in it. Says whether anything changed.
pub fn canonicalize(ir: &mut Ir, root: Op) -> Result<bool> {
    static ALL: LazyLock<PatternSet> = LazyLock::new(|| PatternSet::new(patterns()));
    rewrite::apply(ir, root, &ALL)
}
