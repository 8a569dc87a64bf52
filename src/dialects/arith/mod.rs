//! The `arith` dialect.

mod casts;
mod compare;
mod constant;
mod flags;
mod floats;
mod integers;

pub use casts::*;
pub use compare::{CmpF, CmpFPredicate, CmpI, CmpIPredicate, Select, all, compare};
pub use constant::{
    Constant, can_fold_to, constant, float, index, int, splat, value_of, values_of, zero,
};
pub use flags::{
    AtomicKind, FastMath, Overflow, Rounding, fastmath, is_exact, overflow, set_fastmath,
    set_overflow,
};
pub use floats::*;
pub use integers::*;

use super::scalar::row::joined;
use crate::ir::{EnumDef, OpDef};

pub static OPS: &[&OpDef] =
    joined!(&[Constant::DEF, CmpI::DEF, CmpF::DEF, Select::DEF], INTEGER_OPS, FLOAT_OPS, CAST_OPS);
pub static ENUMS: &[&EnumDef] = &[FastMath::DEF, Overflow::DEF];
