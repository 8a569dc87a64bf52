//! The ways in: the command line, the Rust and C APIs, the examples and the manual.

mod command_line;
mod embedding;
mod errors;
mod examples;
mod finishing;
mod freezing;
mod guards;
mod lost_output;
mod manual;
mod plans;
mod profile;
mod recursion;
mod report;
mod timing;

use std::path::Path;
use std::process::Command;

use crate::support::{LANECRAFT, Ran, project, run};

const MATMUL: &str = "examples/payloads/matmul.mlir";
const AXPY: &str = "examples/payloads/axpy.mlir";

/// Runs the binary in the project's root.
fn lanecraft(arguments: &[&str], input: &str) -> Ran {
    run(Command::new(LANECRAFT).current_dir(project("")).args(arguments), input)
}

/// A scratch directory whose paths are strings.
struct Scratch(tempfile::TempDir);

impl Scratch {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    fn file(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name)
    }
}

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(path).unwrap()
}

/// Compares a generated file of the checkout with `contents`, or on request renews it.
#[track_caller]
fn assert_current(path: &str, contents: &str) {
    if std::env::var_os("LANECRAFT_BLESS").is_some() {
        std::fs::write(project(path), contents).unwrap();
    }
    let difference = lanecraft::diff(&read(project(path)), contents);
    assert!(
        difference.is_empty(),
        "{path} is out of date; LANECRAFT_BLESS=1 renews it\n{difference}"
    );
}
