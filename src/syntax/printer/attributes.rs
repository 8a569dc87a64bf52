//! How attributes are written.

use std::fmt::{self, Display, Formatter, Write};

use super::types::Extent;
use crate::dialects::index;
use crate::dialects::scalar::float;
use crate::ir::{Attr, Dense, EnumDef, Type, TypeKind};
use crate::syntax::is_word_byte;

/// A constant with more elements than this is written in hex.
const MOST_LISTED: i64 = 100;

/// Where attributes are written.
pub trait Sink: Write {
    /// Whether the sink will see to `attr` itself.
    fn defer(&mut self, _attr: &Attr) -> bool {
        false
    }
}

impl Sink for Formatter<'_> {}

/// When `: type` follows a typed attribute.
#[derive(Clone, Copy, PartialEq)]
pub enum Suffix {
    Always,
    /// Not for `i64` and `f64`, which a bare number has.
    UnlessDefault,
    Never,
}

pub fn separated<W: Write, T>(
    out: &mut W,
    items: impl IntoIterator<Item = T>,
    mut item: impl FnMut(&mut W, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, each)| {
        out.write_str(if index == 0 { "" } else { ", " })?;
        item(out, each)
    })
}

impl Display for Attr {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_attr(f, self, Suffix::Always)
    }
}

pub fn write_attr<W: Sink>(out: &mut W, attr: &Attr, suffix: Suffix) -> fmt::Result {
    if (suffix != Suffix::Never || attr.ty().is_none()) && out.defer(attr) {
        return Ok(());
    }
    let mut is_default = false;
    match attr {
        Attr::Unit => out.write_str("unit")?,
        Attr::Int(value, ty) if *ty == Type::I1 => {
            return out.write_str(if *value != 0 { "true" } else { "false" });
        }
        Attr::Int(value, ty) => {
            is_default = *ty == Type::I64;
            write_integer(out, *value, *ty)?;
        }
        Attr::Float(bits, ty) => {
            is_default = *ty == Type::F64 && f64::from_bits(*bits as u64).is_finite();
            write_scalar(out, *bits, *ty)?;
        }
        Attr::String(bytes, _) => write_quoted(out, bytes)?,
        Attr::Type(ty) => write!(out, "{ty}")?,
        Attr::Symbol(path) => path.iter().enumerate().try_for_each(|(index, name)| {
            write!(out, "{}@{}", if index == 0 { "" } else { "::" }, Name(name))
        })?,
        Attr::Array(items) => {
            out.write_str("[")?;
            separated(out, &**items, |out, item| write_attr(out, item, Suffix::UnlessDefault))?;
            out.write_str("]")?;
        }
        Attr::Dictionary(attrs) => write_entries(out, attrs.iter())?,
        Attr::DenseArray(items, ty) => {
            write!(out, "array<{ty}{}", if items.is_empty() { "" } else { ": " })?;
            separated(out, &**items, |out, &item| write_scalar(out, (item as u64).into(), *ty))?;
            out.write_str(">")?;
        }
        Attr::Dense(dense) => write_dense(out, dense)?,
        Attr::Resource(name, _) => write!(out, "dense_resource<{}>", Name(name))?,
        Attr::Map(map) => write!(out, "affine_map<{map}>")?,
        Attr::Set(set) => write!(out, "affine_set<{set}>")?,
        Attr::Strided(layout) => {
            out.write_str("strided<[")?;
            separated(out, &layout.strides, |out, &stride| write!(out, "{}", Extent(stride)))?;
            match layout.offset {
                0 => out.write_str("]>")?,
                offset => write!(out, "], offset: {}>", Extent(offset))?,
            }
        }
        Attr::Enum(def, value) if *def == index::Predicate::DEF => {
            write!(out, "#{} {}>", def.name.replace('.', "<"), Keywords(def, *value))?;
        }
        Attr::Enum(def, value) => write!(out, "#{}<{}>", def.name, Keywords(def, *value))?,
        Attr::Opaque(text, _) => out.write_str(text)?,
    }
    let is_implied = suffix == Suffix::Never || suffix == Suffix::UnlessDefault && is_default;
    attr.ty().filter(|_| !is_implied).map_or(Ok(()), |ty| write!(out, " : {ty}"))
}

pub fn write_entries<'a, W: Sink>(
    out: &mut W,
    entries: impl Iterator<Item = (&'static str, &'a Attr)>,
) -> fmt::Result {
    out.write_str("{")?;
    separated(out, entries, |out, (name, attr)| {
        write!(out, "{}", Name(name))?;
        if matches!(attr, Attr::Unit) {
            return Ok(());
        }
        out.write_str(" = ")?;
        write_attr(out, attr, Suffix::Always)
    })?;
    out.write_str("}")
}

fn write_integer(out: &mut impl Write, value: i128, ty: Type) -> fmt::Result {
    let mut digits = itoa::Buffer::new();
    out.write_str(if ty.is_unsigned() {
        digits.format(value as u128)
    } else {
        digits.format(value)
    })
}

fn write_scalar(out: &mut impl Write, bits: u128, ty: Type) -> fmt::Result {
    match (ty.float_kind(), Attr::from_bits(bits, ty)) {
        (Some(kind), _) => out.write_str(&float::to_text(bits, kind)),
        (_, Attr::Int(value, _)) if ty != Type::I1 => write_integer(out, value, ty),
        _ => write!(out, "{}", bits != 0),
    }
}

fn write_dense<W: Write>(out: &mut W, dense: &Dense) -> fmt::Result {
    let (ty, size) = (dense.ty, Dense::element_bytes(dense.ty));
    let part = if let TypeKind::Complex(part) = ty.element().kind() { *part } else { ty.element() };
    let width = part.bits().unwrap_or(0);
    let is_long = !dense.is_splat() && ty.element_count() > Some(MOST_LISTED);
    if width > 128 || is_long && width.is_multiple_of(8) {
        return write!(out, "dense<{}>", Hex(dense.bytes()));
    }
    let scalar = |out: &mut W, bytes: &[u8]| {
        let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u128::from(byte));
        write_scalar(out, bits, part)
    };
    // How many elements a list holds at each depth, innermost first.
    let shape = if dense.is_splat() { &[] } else { ty.shape() };
    let spans = shape.iter().rev().scan(1, |span, &size| {
        *span *= size as usize;
        Some(*span)
    });
    let spans: Vec<usize> = spans.collect();
    let lists_at =
        |index: usize| spans.iter().take_while(|&&span| index.is_multiple_of(span)).count();
    out.write_str("dense<")?;
    separated(out, dense.bytes().chunks(size).enumerate(), |out, (index, bytes)| {
        (0..lists_at(index)).try_for_each(|_| out.write_str("["))?;
        if part == ty.element() {
            scalar(out, bytes)?;
        } else {
            out.write_str("(")?;
            separated(out, bytes.chunks(size / 2), scalar)?;
            out.write_str(")")?;
        }
        (0..lists_at(index + 1)).try_for_each(|_| out.write_str("]"))
    })?;
    out.write_str(">")
}

pub fn write_quoted(out: &mut impl Write, bytes: &[u8]) -> fmt::Result {
    out.write_str("\"")?;
    bytes.iter().try_for_each(|&byte| match byte {
        b'\\' => out.write_str("\\\\"),
        b' '..=b'~' if byte != b'"' => out.write_char(byte.into()),
        _ => write!(out, "\\{byte:02X}"),
    })?;
    out.write_str("\"")
}

/// A name, in quotes unless it is a bare identifier.
pub struct Name<'a>(pub &'a str);

impl Display for Name<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let starts_well = self.0.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
        if starts_well && self.0.bytes().all(is_word_byte) {
            f.write_str(self.0)
        } else {
            write_quoted(f, self.0.as_bytes())
        }
    }
}

/// `"0x..."`
pub struct Hex<'a>(pub &'a [u8]);

impl Display for Hex<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str("\"0x")?;
        let mut buffer = [0; 8192];
        for chunk in self.0.chunks(buffer.len() / 2) {
            let digits = &mut buffer[..2 * chunk.len()];
            f.write_str(faster_hex::hex_encode_upper(chunk, digits).map_err(|_| fmt::Error)?)?;
        }
        f.write_str("\"")
    }
}

/// A case of an enum, or its flags with commas between them.
pub struct Keywords<'a>(pub &'a EnumDef, pub u32);

impl Display for Keywords<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if let Some(keyword) = self.0.keyword(self.1) {
            return Name(keyword).fmt(f);
        }
        let flags =
            self.0.cases.iter().filter(|case| case.1.is_power_of_two() && case.1 & self.1 != 0);
        separated(f, flags, |f, flag| f.write_str(flag.0))
    }
}
