//! The `scf` dialect: loops and branches as regions. [`Loop`] also covers the loops of `affine`.

mod branches;
mod loop_like;
mod parallel;
mod regions;
mod sequential;
mod sizes;

pub use branches::{ExecuteRegion, If, IndexSwitch};
pub use loop_like::{Axis, Loop, LoopLike};
pub use parallel::{Forall, InParallel, Parallel, Reduce, ReduceReturn};
pub(super) use regions::{verify_branches, verify_carrying_body, verify_region};
pub use sequential::{Condition, For, While};
pub(super) use sizes::{BRANCH_SIZES, CARRIED_SIZES};

use crate::ir::{EnumDef, OpDef, is, op};

pub static OPS: &[&OpDef] = &[
    Condition::DEF,
    ExecuteRegion::DEF,
    For::DEF,
    Forall::DEF,
    If::DEF,
    InParallel::DEF,
    IndexSwitch::DEF,
    Parallel::DEF,
    Reduce::DEF,
    ReduceReturn::DEF,
    While::DEF,
    Yield::DEF,
];
pub static ENUMS: &[&EnumDef] = &[];

op! {
    /// Ends a region, and gives its values to the op around it.
    Yield "scf.yield" {
        operands { values: Many(is::ANY) }
        traits: PURE | TERMINATOR,
        parents: ["scf.execute_region", "scf.for", "scf.if", "scf.index_switch", "scf.while"],
        format: "attr-dict ($values^ `:` type($values))?",
    }
}
