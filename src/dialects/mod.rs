//! What each op is: operands, traits, syntax, verifier and fold, declared in one place.
//!
//! Each dialect lists its descriptors in `OPS` and its enums in `ENUMS`.

pub mod advice;
pub mod affine;
pub mod arith;
pub mod bufferization;
pub mod builtin;
pub mod cf;
pub mod complex;
pub mod func;
pub mod globals;
pub mod index;
pub mod interfaces;
pub mod linalg;
pub mod llvm;
pub mod machine;
pub mod math;
pub mod memref;
pub mod scalar;
pub mod scf;
pub mod shaped;
pub mod tensor;
pub mod tm_tensor;
pub mod transform;
pub mod ub;
pub mod vector;
pub mod verify;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use crate::ir::{EnumDef, OpDef};

macro_rules! registry {
    ($($dialect:ident),*) => {
        /// Every op that lanecraft knows.
        pub fn ops() -> impl Iterator<Item = &'static OpDef> {
            [$($dialect::OPS),*].into_iter().flatten().copied()
        }

        /// The enum whose attributes are spelt `#name<...>`.
        pub fn enum_named(name: &str) -> Option<&'static EnumDef> {
            [$($dialect::ENUMS),*].into_iter().flatten().copied().find(|def| def.name == name)
        }
    };
}

registry!(
    builtin,
    func,
    arith,
    math,
    index,
    ub,
    cf,
    scf,
    affine,
    tensor,
    memref,
    bufferization,
    linalg,
    vector,
    complex,
    globals,
    llvm,
    tm_tensor,
    transform,
    machine
);

pub fn op_named(name: &str) -> Option<&'static OpDef> {
    static BY_NAME: LazyLock<FxHashMap<&str, &OpDef>> =
        LazyLock::new(|| ops().map(|def| (def.name, def)).collect());
    BY_NAME.get(name).copied()
}
