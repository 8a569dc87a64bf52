//! The `scf` dialect.

use crate::ir::{EnumDef, OpDef};

pub static OPS: &[&OpDef] = &[];
pub static ENUMS: &[&EnumDef] = &[];
