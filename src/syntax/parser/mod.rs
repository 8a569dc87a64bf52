//! Text to IR. pest reads one phrase at a time at a cursor; Rust joins the phrases and builds ops.

mod affine;
mod attributes;
mod cursor;
mod custom;
mod elements;
mod file;
mod grammar;
mod literals;
mod op_parser;
mod operation;
mod regions;
mod scan;
mod types;
mod values;

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub use self::affine::SsaMap;
pub use self::elements::expand_sparse;
pub use self::grammar::Rule;
pub use self::op_parser::OpParser;
pub use self::regions::Argument;
use super::{SPLIT_MARKER, limits, with_stack};
use crate::diagnostic::{Error, Result, Source};
use crate::dialects::verify;
use crate::ir::{Attr, Attrs, Ir, Module, Type};

/// Reads and verifies a whole file. Ops that are not one `module` are put in one.
pub fn parse(source: Arc<Source>) -> Result<Module> {
    parse_range(&source, 0..source.text.len())
}

/// Reads each piece of a file that lines of `// -----` divide. One that fails stops no other.
pub fn parse_split(source: &Arc<Source>) -> impl Iterator<Item = Result<Module>> {
    let (mut start, mut end, mut pieces) = (0, 0, vec![]);
    for line in source.text.split_inclusive('\n') {
        if line.trim() == SPLIT_MARKER {
            pieces.push(start..end);
            start = end;
        }
        end += line.len();
    }
    pieces.push(start..end);
    pieces.into_iter().map(|piece| parse_range(source, piece))
}

/// Reads a type such as `vector<4xf32>`.
pub fn parse_type(text: &str) -> Result<Type> {
    parse_all(&Source::new("<type>", text), |parser| parser.ty())
}

/// Reads an attribute such as `[1, 2]` or `0.5 : f32`.
pub fn parse_attr(text: &str) -> Result<Attr> {
    parse_all(&Source::new("<attribute>", text), |parser| parser.attr())
}

fn parse_range(source: &Arc<Source>, range: Range<usize>) -> Result<Module> {
    if source.text.len() > limits::INPUT_BYTES {
        let limit = limits::INPUT_BYTES >> 30;
        return Err(Error::new(format!("{} is over the limit of {limit} GiB", source.name)));
    }
    let module = with_stack(|| Parser::new(source, range).file())?;
    verify::module(&module)?;
    Ok(module)
}

fn parse_all<T>(source: &Arc<Source>, read: impl FnOnce(&mut Parser) -> Result<T>) -> Result<T> {
    let mut parser = Parser::new(source, 0..source.text.len());
    let read = with_stack(|| read(&mut parser))?;
    if parser.rest().is_empty() { Ok(read) } else { Err(parser.expected("nothing more")) }
}

/// A cursor in the text, and all that has been read before it.
pub struct Parser<'s> {
    source: &'s Arc<Source>,
    /// The source up to the end of the piece being read.
    text: &'s str,
    /// Always at a token or at the end, never at white space or a comment.
    position: usize,
    /// The arena being filled.
    pub ir: Ir,
    scope: values::Scope<'s>,
    nest: regions::Nest<'s>,
    aliases: Arc<FxHashMap<&'s str, attributes::Alias>>,
    size: attributes::Size,
    /// Types and dictionaries by their text. Most are written many times.
    types: FxHashMap<&'s str, Type>,
    dictionaries: FxHashMap<&'s str, Attrs>,
    functions: file::Functions,
}

impl<'s> Parser<'s> {
    fn new(source: &'s Arc<Source>, range: Range<usize>) -> Self {
        let mut parser = Self {
            source,
            text: &source.text[..range.end],
            position: 0,
            ir: Ir::new(source.clone()),
            scope: Default::default(),
            nest: Default::default(),
            aliases: Default::default(),
            size: Default::default(),
            types: Default::default(),
            dictionaries: Default::default(),
            functions: Default::default(),
        };
        parser.move_to(range.start);
        parser
    }
}
