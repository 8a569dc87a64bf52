//! The parser and the printer.

mod errors;
mod fuzz;
mod limits;
mod random;
mod registry;
mod text;

use std::path::Path;

use lanecraft::ir::Module;
use lanecraft::syntax::{self, Form};

use crate::support::{parse, project};

fn format(text: &str) -> String {
    syntax::print(&parse(text).unwrap(), Form::Custom)
}

fn refusal(text: &str) -> String {
    parse(text).err().expect("the text is refused").message().into()
}

/// Checks that `module` reads back, from either form, as a module that prints the same.
fn assert_round_trips(module: &Module) {
    let texts = |module| [Form::Custom, Form::Generic].map(|form| syntax::print(module, form));
    let expected = texts(module);
    for text in &expected {
        let again = parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(syntax::print(&again, Form::Custom), expected[0]);
    }
}

/// The text of each `.mlir` file in `folder`, in order of name.
fn files_in(folder: &Path) -> Vec<String> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "mlir"));
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

/// Files that between them use every op.
fn samples() -> Vec<String> {
    files_in(&project("tests/syntax"))
}
