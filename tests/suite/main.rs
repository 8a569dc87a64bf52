//! All integration tests, in one binary so that they link once.

mod bufferize;
mod codegen;
mod constants;
mod constraints;
mod distribute;
mod front_ends;
mod generate;
mod golden;
mod interfaces;
mod interpreter;
mod layers;
mod loops;
mod lower;
mod random_case;
mod scripts;
mod sequences;
mod structured;
mod support;
mod syntax;
mod upstream;
mod vectorize;
