//! IR to text. Functions are printed in parallel, and joined in order.

mod affine;
mod attributes;
mod custom;
mod names;
mod op_printer;
mod operation;
mod text;
mod types;

use std::io;

use rustc_hash::FxHashMap;

pub use self::op_printer::OpPrinter;
use self::text::{Joiner, Text};
use crate::ir::{Module, Op, OpRef, Type, UnitId};
use crate::pool;

/// With fewer ops than this, starting threads costs more than it saves.
const PARALLEL_OPS: usize = 2000;

/// How ops are spelt.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Each in its own syntax, where it has one.
    #[default]
    Custom,
    /// All as `"name"(operands) <{properties}> : type`.
    Generic,
}

/// The text of each type printed so far.
type TypeTexts = FxHashMap<Type, Box<str>>;

/// The text of a verified module.
pub fn print(module: &Module, form: Form) -> String {
    to_string(|out| write(module, form, out))
}

/// Writes a verified module. Large constants go straight to `out`, which should be buffered.
pub fn write(module: &Module, form: Form, out: &mut dyn io::Write) -> io::Result<()> {
    let (text, functions) = texts(module, module.root(), form);
    let mut joiner = Joiner::new(out, &functions);
    joiner.declare_aliases(&text)?;
    joiner.join(&text)?;
    joiner.resources(&module.resources)
}

/// The text of one op and all in it, with no aliases and no final newline.
pub fn print_op(module: &Module, op: OpRef, form: Form) -> String {
    op_text(module, op, form, false)
}

/// As [`print_op`], for people: large constants are elided, as MLIR does it.
pub fn print_abridged(module: &Module, op: OpRef) -> String {
    op_text(module, op, Form::Custom, true)
}

fn op_text(module: &Module, op: OpRef, form: Form, elides: bool) -> String {
    let (text, functions) = texts(module, module.resolve(op), form);
    to_string(|out| {
        let mut joiner = Joiner::new(out, &functions);
        joiner.elides = elides;
        joiner.join(&text)
    })
}

fn to_string(write: impl FnOnce(&mut dyn io::Write) -> io::Result<()>) -> String {
    let mut bytes = vec![];
    write(&mut bytes).expect("writing to memory does not fail");
    String::from_utf8(bytes).expect("the printer writes UTF-8")
}

/// The text of `root`, and that of each function for which it has a gap, by its link.
fn texts(module: &Module, root: OpRef, form: Form) -> (Text, FxHashMap<Op, Text>) {
    let mut types = TypeTexts::default();
    let text = OpPrinter::text_of(module.unit(root.unit), root.op, form, 0, &mut types);
    let function =
        |link: Op| module.unit(module.resolve(OpRef { unit: UnitId::OUTER, op: link }).unit);
    let print = |types: &mut TypeTexts, (link, indent): (Op, usize)| {
        let ir = function(link);
        ir.warm();
        (link, OpPrinter::text_of(ir, ir.root(), form, indent, types))
    };
    let links: Vec<_> = text.links().collect();
    let ops: usize = links.iter().map(|link| function(link.0).op_count()).sum();
    let functions = if links.len() > 1 && ops >= PARALLEL_OPS {
        pool::map_in_batches(links, TypeTexts::default, print).into_iter().collect()
    } else {
        links.into_iter().map(|link| print(&mut types, link)).collect()
    };
    (text, functions)
}
