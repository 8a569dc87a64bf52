//! lanecraft

pub mod analysis;
#[cfg(feature = "llvm")]
pub mod codegen;
pub mod diagnostic;
pub mod dialects;
pub mod interpreter;
pub mod ir;
pub mod lower;
pub mod rewrite;
pub mod runtime;
pub mod script;
pub mod syntax;
pub mod target;
pub mod transforms;
