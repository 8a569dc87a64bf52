#![doc = include_str!("../docs/embedding.md")]
#![allow(rustdoc::private_intra_doc_links, reason = "the hidden layers are read in the source")]

// The command line is written as any host would be.
extern crate self as lanecraft;

mod api;
mod capi;
mod pool;

pub use api::*;

// The compiler's layers. They are public for the project's own
// tests and benchmarks, and may change in any release.
#[doc(hidden)]
pub mod analysis;
#[doc(hidden)]
pub mod check;
#[doc(hidden)]
pub mod cli;
#[cfg(feature = "llvm")]
#[doc(hidden)]
pub mod codegen;
#[doc(hidden)]
pub mod diagnostic;
#[doc(hidden)]
pub mod dialects;
#[doc(hidden)]
pub mod evaluate;
#[doc(hidden)]
pub mod interpreter;
#[doc(hidden)]
pub mod ir;
#[doc(hidden)]
pub mod lower;
#[doc(hidden)]
pub mod profile;
#[doc(hidden)]
pub mod rewrite;
#[doc(hidden)]
pub mod runtime;
#[doc(hidden)]
pub mod script;
#[doc(hidden)]
pub mod syntax;
#[doc(hidden)]
pub mod target;
#[doc(hidden)]
pub mod transforms;
