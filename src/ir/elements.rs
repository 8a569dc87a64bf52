//! The bytes of large constants, which are read where they lie and never held twice.

use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use super::{Attr, Dense, Module};
use crate::diagnostic::Span;

/// The data of a `dense_resource`. It stays in the source text, which messages need anyway.
#[derive(Clone)]
pub struct Resource(Span);

impl Resource {
    /// The hex digits of the alignment, which come before those of the data.
    const HEADER_DIGITS: usize = 8;

    /// `digits` must be hex: four bytes that hold a power of two or zero, and then the data.
    pub fn new(digits: Span) -> Option<Self> {
        let resource = Self(digits);
        let (digits, mut alignment) = (resource.digits().as_bytes(), [0; 4]);
        faster_hex::hex_decode(digits.get(..Self::HEADER_DIGITS)?, &mut alignment).ok()?;
        let is_hex = digits.len().is_multiple_of(2) && faster_hex::hex_check(digits);
        (is_hex && u32::from_le_bytes(alignment).count_ones() <= 1).then_some(resource)
    }

    pub fn digits(&self) -> &str {
        &self.0.source.text[self.0.range.clone()]
    }
}

/// The data of a [`Dense`].
pub(super) enum Data {
    Bytes(Vec<u8>),
    /// Hex digits in the source text, and their bytes if anything has needed to hold them all.
    Hex(Span, OnceLock<Vec<u8>>),
}

impl Data {
    pub fn elements(&self) -> Elements<'_> {
        match self {
            Self::Bytes(bytes) => Elements::Bytes(bytes),
            Self::Hex(span, _) => Elements::Hex(&span.source.text.as_bytes()[span.range.clone()]),
        }
    }

    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Bytes(bytes) => bytes,
            Self::Hex(_, decoded) => decoded.get_or_init(|| self.elements().to_vec()),
        }
    }
}

impl PartialEq for Data {
    fn eq(&self, other: &Self) -> bool {
        match (self.elements(), other.elements()) {
            (Elements::Bytes(left), Elements::Bytes(right)) => left == right,
            (Elements::Hex(left), Elements::Hex(right)) => {
                std::ptr::eq(left, right) || left.eq_ignore_ascii_case(right)
            }
            (left, right) => {
                left.byte_count() == right.byte_count() && left.to_vec() == right.to_vec()
            }
        }
    }
}

impl Eq for Data {}

/// By a sample, so that finding equal ops does not read all the weights each time.
impl Hash for Data {
    fn hash<H: Hasher>(&self, state: &mut H) {
        const SAMPLES: usize = 64;
        const RUN: usize = 16;
        let (elements, mut run) = (self.elements(), [0; RUN]);
        let count = elements.byte_count();
        for start in (0..count).step_by(RUN * (count / RUN / SAMPLES + 1)) {
            let run = &mut run[..RUN.min(count - start)];
            elements.copy_part(start, run);
            state.write(run);
        }
    }
}

/// All the elements of a constant, laid out as in a [`Dense`].
#[derive(Clone, Copy)]
pub enum Elements<'m> {
    Bytes(&'m [u8]),
    /// Two hex digits for each byte.
    Hex(&'m [u8]),
}

impl Elements<'_> {
    pub fn byte_count(self) -> usize {
        match self {
            Self::Bytes(bytes) => bytes.len(),
            Self::Hex(digits) => digits.len() / 2,
        }
    }

    /// The same for constants that share their data, as the reshapes of one do.
    pub fn address(self) -> usize {
        let (Self::Bytes(held) | Self::Hex(held)) = self;
        held.as_ptr().addr()
    }

    /// `out` has [`byte_count`](Self::byte_count) bytes.
    pub fn copy_to(self, out: &mut [u8]) {
        assert_eq!(out.len(), self.byte_count());
        self.copy_part(0, out);
    }

    /// Fills `out` with the bytes from `start` on.
    pub(super) fn copy_part(self, start: usize, out: &mut [u8]) {
        match self {
            _ if out.is_empty() => {}
            Self::Bytes(bytes) => out.copy_from_slice(&bytes[start..][..out.len()]),
            Self::Hex(digits) => {
                _ = faster_hex::hex_decode(&digits[2 * start..][..2 * out.len()], out)
                    .expect("the parser has checked them")
            }
        }
    }

    pub fn to_vec(self) -> Vec<u8> {
        let mut bytes = vec![0; self.byte_count()];
        self.copy_to(&mut bytes);
        bytes
    }

    pub fn write_to(self, out: &mut impl Write) -> io::Result<()> {
        const DIGITS_AT_ONCE: usize = 1 << 19;
        match self {
            Self::Bytes(bytes) => out.write_all(bytes),
            Self::Hex(digits) => digits
                .chunks(DIGITS_AT_ONCE)
                .try_for_each(|chunk| out.write_all(&Elements::Hex(chunk).to_vec())),
        }
    }
}

impl Module {
    /// The elements of `value`, if it lists them all: not of a splat of several, and not of a
    /// resource that is missing or has the wrong length.
    pub fn elements<'m>(&'m self, value: &'m Attr) -> Option<Elements<'m>> {
        let elements = match value {
            Attr::Dense(dense) => dense.stored(),
            Attr::Resource(name, _) => Elements::Hex(
                &self.resources.get(name)?.digits().as_bytes()[Resource::HEADER_DIGITS..],
            ),
            _ => return None,
        };
        let ty = value.ty()?;
        let needed = (ty.element_count()? as usize).checked_mul(Dense::element_bytes(ty))?;
        (elements.byte_count() == needed).then_some(elements)
    }

    /// The resources that any attribute names.
    pub fn named_resources(&self) -> FxHashSet<Arc<str>> {
        let ops = self.descendants(self.root()).filter(|_| !self.resources.is_empty());
        let attrs = ops.flat_map(|at| self.unit(at.unit).attrs(at.op).iter());
        let mut pending: Vec<&Attr> = attrs.map(|(_, attr)| attr).collect();
        let mut names = FxHashSet::default();
        while let Some(attr) = pending.pop() {
            match attr {
                Attr::Resource(name, _) => _ = names.insert(name.clone()),
                Attr::Array(items) => pending.extend(items.iter()),
                Attr::Dictionary(entries) => pending.extend(entries.iter().map(|(_, it)| it)),
                _ => {}
            }
        }
        names
    }
}
