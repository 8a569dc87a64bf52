//! Decodes the body of `dense<...>` and `sparse<...>` to bytes, with no tree in between.

use super::grammar::{Pair, Rule, parts};
use super::{Parser, literals, scan};
use crate::diagnostic::Result;
use crate::ir::{Attr, Dense, Type, TypeKind};
use crate::syntax::limits;

/// The token at fault, and why.
type Fault<'s> = (&'s str, String);

/// A shorter hex string is decoded at once.
const FEWEST_DIGITS: usize = 32 << 10;

impl<'s> Parser<'s> {
    pub(super) fn elements(&mut self, pair: Pair<'s>, ty: Option<Type>) -> Result<Attr> {
        let (rule, text) = (pair.as_rule(), pair.as_str());
        let has_shape =
            |ty: &Type| ty.has_static_shape() || rule == Rule::resource && ty.is_shaped();
        let Some(ty) = ty.filter(has_shape) else {
            return Err(self.error_at(text, "these elements need a type with a static shape"));
        };
        let body = parts::<1>(pair)[0].as_str();
        let opaque = || Attr::Opaque(text.into(), Some(ty));
        let attr = match rule {
            Rule::resource => Ok(Attr::Resource(self.name_in(body)?.into(), ty)),
            _ if scalar_part(ty).is_none() && body.contains('"') => Ok(opaque()),
            Rule::dense if let Some(weights) = self.weights(body, ty) => Ok(weights.into()),
            Rule::dense => dense(body, ty).map(Attr::from),
            _ => sparse(body, ty).map(|_| opaque()),
        };
        attr.map_err(|(token, why)| self.error_at(token, why))
    }

    /// `dense<"0x..."> : type`, if those are [weights](Self::weights). Otherwise nothing is read.
    pub(super) fn typed_weights(&mut self) -> Option<Dense> {
        let start = self.position;
        let mut read = || {
            self.eat("dense<").then_some(())?;
            let body = self.hex_string().filter(|body| body.len() > FEWEST_DIGITS)?;
            self.eat(">:").then_some(())?;
            let ty = self.ty().ok().filter(|ty| ty.is_shaped() && ty.has_static_shape())?;
            self.weights(body, ty).filter(|_| scalar_part(ty).is_some())
        };
        let weights = read();
        if weights.is_none() {
            self.position = start;
        }
        weights
    }

    /// A long hex string is not decoded until it is needed.
    fn weights(&self, body: &'s str, ty: Type) -> Option<Dense> {
        let digits = body.strip_prefix("\"0x")?.strip_suffix('"')?;
        let is_plain = ty.element().is_scalar() && ty.element().bits()? <= limits::ELEMENT_BITS;
        (is_plain && digits.len() > FEWEST_DIGITS)
            .then(|| Dense::in_text(ty, self.whole_span(digits)))?
    }
}

/// The elements of a `sparse<...>` attribute, unless they would take more than `most` bytes.
pub fn expand_sparse(attr: &Attr, most: usize) -> Option<Dense> {
    let Attr::Opaque(text, Some(ty)) = attr else { return None };
    let body = text.strip_prefix("sparse")?.trim_start().strip_prefix('<')?.strip_suffix('>')?;
    let (positions, values) = sparse(body, *ty).ok()?;
    let size = Dense::element_bytes(*ty);
    let length = size.checked_mul(ty.element_count()? as usize).filter(|&length| length <= most)?;
    let mut bytes = vec![0; length];
    // The first of two entries for one place counts.
    for (entry, position) in positions.into_iter().enumerate().rev() {
        let from = entry * size % values.len();
        bytes[position * size..][..size].copy_from_slice(&values[from..][..size]);
    }
    Some(Dense::from_bytes(*ty, bytes))
}

/// The type of the numbers that spell an element of `ty`.
fn scalar_part(ty: Type) -> Option<Type> {
    match ty.element().kind() {
        TypeKind::Complex(part) => Some(*part),
        _ => Some(ty.element()).filter(|element| element.is_scalar()),
    }
}

fn dense(body: &str, ty: Type) -> Result<Dense, Fault<'_>> {
    let mut reader = Reader::new(body);
    let bytes = match reader.peek() {
        None if ty.element_count() == Some(0) => vec![],
        _ => reader.tensor(ty)?,
    };
    reader.finish().map(|()| Dense::from_bytes(ty, bytes))
}

/// The row-major position of each entry, and the bytes of one value or of all.
fn sparse(body: &str, ty: Type) -> Result<(Vec<usize>, Vec<u8>), Fault<'_>> {
    let mut reader = Reader::new(body);
    if reader.peek().is_none() {
        return Ok((vec![], vec![]));
    }
    let (mut indices, rank) = (vec![], ty.rank());
    let count = match *reader.literal(Type::I64, &mut indices)? {
        [] => 1,
        [count] if rank == 1 || count == 0 => count,
        [count, each] if each == rank as i64 => count,
        _ => return Err((body, format!("each index of {ty} needs {rank} numbers"))),
    };
    let indices = indices.as_chunks().0.iter().map(|bytes| i64::from_le_bytes(*bytes));
    let mut indices = indices.cycle();
    let mut position = || {
        ty.shape().iter().try_fold(0, |position, &size| {
            let index = indices.next().filter(|index| (0..size).contains(index))?;
            Some(position * size as usize + index as usize)
        })
    };
    let positions = (0..count).map(|_| position()).collect::<Option<_>>();
    let positions = positions.ok_or_else(|| (body, format!("an index lies outside {ty}")))?;
    reader.expect(b',')?;
    let values = reader.tensor(Type::tensor(&[count], ty.element()))?;
    reader.finish().map(|()| (positions, values))
}

struct Reader<'s> {
    text: &'s str,
    at: usize,
}

impl<'s> Reader<'s> {
    fn new(text: &'s str) -> Self {
        Self { text, at: 0 }
    }

    fn peek(&mut self) -> Option<u8> {
        self.at = scan::skip_trivia(self.text.as_bytes(), self.at);
        self.text.as_bytes().get(self.at).copied()
    }

    fn eat(&mut self, byte: u8) -> bool {
        (self.peek() == Some(byte)).then(|| self.at += 1).is_some()
    }

    fn fault(&self, why: impl Into<String>) -> Fault<'s> {
        (&self.text[self.at..self.text.ceil_char_boundary(self.at + 1)], why.into())
    }

    fn expect(&mut self, byte: u8) -> Result<(), Fault<'s>> {
        if self.eat(byte) {
            Ok(())
        } else {
            Err(self.fault(format!("expected `{}`", byte as char)))
        }
    }

    fn finish(&mut self) -> Result<(), Fault<'s>> {
        self.peek().map_or(Ok(()), |_| Err(self.fault("expected `>`")))
    }

    /// The bytes of one element of `ty`, or of all.
    fn tensor(&mut self, ty: Type) -> Result<Vec<u8>, Fault<'s>> {
        let width = scalar_part(ty).and_then(Type::bits);
        let Some(width) = width.filter(|&width| width <= limits::ELEMENT_BITS) else {
            return Err(self.fault(format!("numbers cannot be elements of type {}", ty.element())));
        };
        let is_blob = self.peek() == Some(b'"');
        let (start, size) = (self.fault("").0, Dense::element_bytes(ty));
        let count = ty.element_count().unwrap_or(0) as usize;
        if is_blob {
            let blob = self.blob(width, size, count);
            return blob.ok_or_else(|| (start, format!("this is not the hex data of a {ty}")));
        }
        let mut bytes = Vec::with_capacity(count.min(self.text.len() / 2) * size.min(16));
        let shape = self.literal(ty.element(), &mut bytes)?;
        if !shape.is_empty() && shape != ty.shape() {
            return Err((start, format!("elements of shape {shape:?} do not fit {ty}")));
        }
        Ok(bytes)
    }

    fn blob(&mut self, width: u32, size: usize, count: usize) -> Option<Vec<u8>> {
        let rest = &self.text[self.at..];
        let token = &rest[..memchr::memchr(b'"', &rest.as_bytes()[1..])? + 2];
        self.at += token.len();
        let mut bytes = literals::hex_blob(token)?;
        if width == 1 && size == 1 {
            // Booleans are packed, eight to a byte.
            let bit = |index: usize| bytes[index / 8] >> (index % 8) & 1;
            return match bytes[..] {
                [0 | 0xFF] => Some(vec![bit(0)]),
                _ => (bytes.len() == count.div_ceil(8)).then(|| (0..count).map(bit).collect()),
            };
        }
        if !width.is_multiple_of(8) {
            let scalars = bytes.chunks_exact_mut(width.div_ceil(8) as usize);
            scalars.for_each(|scalar| scalar[scalar.len() - 1] &= (1 << (width % 8)) - 1);
        }
        (bytes.len() == size || Some(bytes.len()) == size.checked_mul(count)).then_some(bytes)
    }

    /// Appends the elements of nested lists to `bytes`, and returns their shape.
    fn literal(&mut self, element: Type, bytes: &mut Vec<u8>) -> Result<Vec<i64>, Fault<'s>> {
        let mut rank = 0;
        while rank < limits::RANK && self.eat(b'[') {
            rank += 1;
        }
        // A size is known once the first list at its depth has ended.
        let (mut shape, mut counts) = (vec![None; rank], vec![0; rank]);
        loop {
            if counts.last() != Some(&0) || self.peek() != Some(b']') {
                self.element(element, bytes)?;
                counts.last_mut().into_iter().for_each(|count| *count += 1);
            }
            let mut depth = rank;
            while depth > 0 && self.peek() == Some(b']') {
                depth -= 1;
                let count = std::mem::take(&mut counts[depth]);
                if *shape[depth].get_or_insert(count) != count {
                    return Err(self.fault("this list is not as long as the ones before it"));
                }
                self.at += 1;
                counts[..depth].last_mut().into_iter().for_each(|count| *count += 1);
            }
            if depth == 0 {
                return Ok(shape.into_iter().flatten().collect());
            }
            self.expect(b',')?;
            (depth..rank).try_for_each(|_| self.expect(b'['))?;
        }
    }

    fn element(&mut self, ty: Type, bytes: &mut Vec<u8>) -> Result<(), Fault<'s>> {
        let TypeKind::Complex(part) = *ty.kind() else { return self.scalar(ty, bytes) };
        for punctuation in [b'(', b','] {
            self.expect(punctuation)?;
            self.scalar(part, bytes)?;
        }
        self.expect(b')')
    }

    fn scalar(&mut self, ty: Type, bytes: &mut Vec<u8>) -> Result<(), Fault<'s>> {
        self.peek();
        let rest = &self.text[self.at..];
        let in_number = |byte: &u8| byte.is_ascii_alphanumeric() || b".+-".contains(byte);
        let token = &rest[..rest.bytes().take_while(in_number).count()];
        if token.is_empty() {
            return Err(self.fault("expected a number"));
        }
        self.at += token.len();
        match Dense::element_bytes(ty) {
            size @ ..=16 => {
                let bits = literals::scalar_bits(token, ty).map_err(|why| (token, why))?;
                bytes.extend_from_slice(&bits.to_le_bytes()[..size]);
            }
            _ => bytes.extend(literals::wide_integer(token, ty).map_err(|why| (token, why))?),
        }
        Ok(())
    }
}
