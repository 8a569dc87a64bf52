//! The graph stage: rewrites across the ops of a whole network, before any of them is scheduled.
//!
//! Front ends spell each layer by itself, with reshapes, transposes and broadcasts between the
//! layers. `sizes` shows which dynamic sizes agree. Then `reshapes` and `transposes` move all that
//! data movement into the indexing maps of the ops that compute, so that those meet and can be fused.

mod borders;
mod dimwise;
mod monomial;
mod phases;
mod reshapes;
mod sizes;
mod split_loops;
mod transposes;
mod zero_points;

use std::sync::LazyLock;

pub use borders::fill_borders;
pub use phases::split_phases;
pub use sizes::resolve_sizes;
pub use split_loops::split_loop;
pub use transposes::{Transposed, transpose_result};
pub use zero_points::factor_zero_points;

use super::canonicalize;
use crate::diagnostic::Result;
use crate::ir::{Ir, Op};
use crate::rewrite::{self, PatternSet};

/// Folds the reshapes, transposes and broadcasts in `root` into the structured ops around them.
/// Says whether anything changed.
///
/// It ends because each pattern moves one way: unit dims go, loops only get finer, and transposes
/// only move towards the function's results.
pub fn fold_data_movement(ir: &mut Ir, root: Op) -> Result<bool> {
    static ALL: LazyLock<PatternSet> = LazyLock::new(|| {
        let own = [reshapes::PATTERNS, split_loops::PATTERNS, transposes::PATTERNS];
        PatternSet::new(canonicalize::patterns().chain(own.into_iter().flatten()))
    });
    rewrite::apply(ir, root, &ALL)
}
