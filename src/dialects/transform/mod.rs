//! The `transform` dialect.

use crate::ir::{EnumDef, OpDef};

pub const DIALECT: &str = "transform";

pub static OPS: &[&OpDef] = &[];
pub static ENUMS: &[&EnumDef] = &[];
