//! All integration tests, in one binary so that they link once.

mod bufferize;
mod codegen;
mod constants;
mod constraints;
mod distribute;
mod front_ends;
mod generate;
mod golden;
mod growth;
mod interfaces;
mod interpreter;
mod layers;
#[cfg(feature = "llvm")]
mod loops;
mod lower;
mod models;
mod properties;
mod scripts;
mod structured;
mod support;
mod syntax;
mod upstream;
mod vectorize;
