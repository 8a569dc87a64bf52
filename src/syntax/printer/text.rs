//! Printed text with gaps for what is not known, or not worth holding, until it is written out.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::{fmt, io};

use rustc_hash::FxHashMap;

use super::attributes::{Name, Sink};
use crate::ir::{Attr, Op, Resource};

/// Constants with more bytes than this are not held as text.
const LARGE_CONSTANT: usize = 4096;

enum Gap {
    /// A map or set, whose alias depends on the other functions, or a large constant.
    Attr(Attr),
    /// The link to a function, and its indentation.
    Function(Op, usize),
}

#[derive(Default)]
pub struct Text {
    pub string: String,
    /// Each gap, with the length that `string` had before it.
    gaps: Vec<(usize, Gap)>,
}

impl Text {
    pub fn leave_gap_for(&mut self, link: Op, indent: usize) {
        self.gaps.push((self.string.len(), Gap::Function(link, indent)));
    }

    pub fn links(&self) -> impl Iterator<Item = (Op, usize)> {
        self.gaps.iter().filter_map(|(_, gap)| match gap {
            Gap::Function(link, indent) => Some((*link, *indent)),
            Gap::Attr(_) => None,
        })
    }

    /// The last byte written, counting a gap as a word.
    pub fn last(&self) -> u8 {
        let ends_in_gap = self.gaps.last().is_some_and(|gap| gap.0 == self.string.len());
        if ends_in_gap { b'_' } else { self.string.as_bytes().last().copied().unwrap_or(b' ') }
    }

    /// Drops all after the first `length` bytes.
    pub fn truncate(&mut self, length: usize) {
        self.string.truncate(length);
        while self.gaps.pop_if(|gap| gap.0 > length).is_some() {}
    }
}

impl fmt::Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.string.write_str(text)
    }
}

impl Sink for Text {
    fn defer(&mut self, attr: &Attr) -> bool {
        let is_large =
            attr.as_dense().is_some_and(|dense| dense.stored().byte_count() > LARGE_CONSTANT);
        let defers = is_large || matches!(attr, Attr::Map(_) | Attr::Set(_));
        if defers {
            self.gaps.push((self.string.len(), Gap::Attr(attr.clone())));
        }
        defers
    }
}

/// Writes texts out, and fills their gaps.
pub struct Joiner<'a> {
    out: &'a mut dyn io::Write,
    functions: &'a FxHashMap<Op, Text>,
    aliases: FxHashMap<&'a Attr, String>,
    /// How many aliases of maps, and of sets, there are.
    counts: [usize; 2],
    /// Whether the data of large constants is left out.
    pub elides: bool,
}

impl<'a> Joiner<'a> {
    pub fn new(out: &'a mut dyn io::Write, functions: &'a FxHashMap<Op, Text>) -> Self {
        Self { out, functions, aliases: FxHashMap::default(), counts: [0; 2], elides: false }
    }

    /// Writes `#map = ...` for each map and set, in order of first use.
    pub fn declare_aliases(&mut self, text: &'a Text) -> io::Result<()> {
        for (_, gap) in &text.gaps {
            let (attr, stem, count) = match gap {
                Gap::Function(link, _) if let Some(function) = self.functions.get(link) => {
                    self.declare_aliases(function)?;
                    continue;
                }
                Gap::Attr(map @ Attr::Map(_)) => (map, "#map", &mut self.counts[0]),
                Gap::Attr(set @ Attr::Set(_)) => (set, "#set", &mut self.counts[1]),
                _ => continue,
            };
            if !self.aliases.contains_key(attr) {
                let alias = if *count == 0 { stem.into() } else { format!("{stem}{count}") };
                writeln!(self.out, "{alias} = {attr}")?;
                self.aliases.insert(attr, alias);
                *count += 1;
            }
        }
        Ok(())
    }

    pub fn join(&mut self, text: &Text) -> io::Result<()> {
        let (bytes, mut written) = (text.string.as_bytes(), 0);
        for (position, gap) in &text.gaps {
            self.out.write_all(&bytes[written..*position])?;
            written = *position;
            match gap {
                Gap::Function(link, _) => match self.functions.get(link) {
                    Some(function) => self.join(function)?,
                    None => self.out.write_all(b"// a function")?,
                },
                Gap::Attr(Attr::Dense(dense)) if self.elides => {
                    write!(self.out, "dense_resource<__elided__> : {}", dense.ty)?;
                }
                Gap::Attr(attr @ Attr::Dense(_)) => write!(self.out, "{attr}")?,
                Gap::Attr(attr) => match self.aliases.get(attr) {
                    Some(alias) => self.out.write_all(alias.as_bytes())?,
                    None => write!(self.out, "{attr}")?,
                },
            }
        }
        self.out.write_all(&bytes[written..])
    }

    /// Ends the file, with the data of its `dense_resource` attributes.
    pub fn resources(&mut self, blobs: &BTreeMap<Arc<str>, Resource>) -> io::Result<()> {
        writeln!(self.out)?;
        if blobs.is_empty() {
            return Ok(());
        }
        write!(self.out, "\n{{-#\n  dialect_resources: {{\n    builtin: {{")?;
        for (index, (name, blob)) in blobs.iter().enumerate() {
            let comma = if index == 0 { "" } else { "," };
            write!(self.out, "{comma}\n      {}: \"0x", Name(name))?;
            for digits in blob.digits().as_bytes().chunks(1 << 16) {
                self.out.write_all(&digits.to_ascii_uppercase())?;
            }
            write!(self.out, "\"")?;
        }
        writeln!(self.out, "\n    }}\n  }}\n#-}}")
    }
}
