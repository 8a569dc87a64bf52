//! Scalar meanings, the runtime, the reference interpreter and differential testing.

mod checking;
mod meanings;
pub mod random;
mod reports;
mod runtime;
mod scalars;

use lanecraft::diagnostic::{Result, Source};
use lanecraft::interpreter::{self, Options};
use lanecraft::ir::Module;
use lanecraft::runtime::Output;
use lanecraft::syntax;

#[track_caller]
fn parse(text: &str) -> Module {
    syntax::parse(Source::new("test.mlir", text)).unwrap()
}

/// What `@main` prints.
fn printed(text: &str, options: Options) -> Result<String> {
    let output = Output::capture();
    interpreter::run(
        &parse(text),
        "main",
        &mut [],
        &Options { output: output.clone(), ..options },
    )?;
    Ok(output.take())
}

/// A module whose `@main` has this body, after some constants.
fn main_with(body: &str) -> String {
    format!(
        "func.func @main() {{
          %c0 = arith.constant 0 : index
          %c1 = arith.constant 1 : index
          %c2 = arith.constant 2 : index
          %c4 = arith.constant 4 : index
          %zero = arith.constant 0 : i32
          %one = arith.constant 1 : i32
          {body}
          return
        }}"
    )
}
