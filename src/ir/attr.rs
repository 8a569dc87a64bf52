//! Attributes. Large payloads are reference-counted, so they go when their module does.

use std::sync::{Arc, LazyLock, OnceLock, PoisonError, RwLock};

use rustc_hash::FxHashSet;

use super::elements::{Data, Elements};
use super::{AffineMap, DYNAMIC, IntegerSet, Shape, Type};
use crate::diagnostic::Span;

/// A constant. Cloning is cheap. `Display` comes from `syntax`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Attr {
    Unit,
    /// Zero-extended for unsigned types and sign-extended for all others, so `true` is -1.
    Int(i128, Type),
    /// The bit pattern in the type's own format.
    Float(u128, Type),
    /// Bytes, which need not be UTF-8, and the type after the colon if there is one.
    String(Arc<[u8]>, Option<Type>),
    Type(Type),
    /// `@outer::@inner`.
    Symbol(Arc<[Arc<str>]>),
    Array(Arc<[Attr]>),
    Dictionary(Arc<Attrs>),
    /// `array<i64: 1, 2>`, with the element type. Booleans are 0 and 1; floats are bit patterns.
    DenseArray(Arc<[i64]>, Type),
    Dense(Arc<Dense>),
    /// `dense_resource<name>`. The data is in [`Module::resources`](super::Module::resources).
    Resource(Arc<str>, Type),
    Map(AffineMap),
    Set(Arc<IntegerSet>),
    Strided(Arc<Strided>),
    /// A case, or a set of flags, of a dialect's enum: `#vector.kind<add>`.
    Enum(&'static EnumDef, u32),
    /// Anything else, as the text that prints it.
    Opaque(Arc<str>, Option<Type>),
}

impl Attr {
    /// An integer, wrapped to the width of `ty`.
    pub fn int(value: impl Into<i128>, ty: Type) -> Self {
        let spare = 128 - ty.bits().unwrap_or(128).clamp(1, 128);
        let top = value.into() << spare;
        Self::Int(if ty.is_unsigned() { (top as u128 >> spare) as i128 } else { top >> spare }, ty)
    }

    /// The integer or float of type `ty` with this bit pattern.
    pub fn from_bits(bits: u128, ty: Type) -> Self {
        if ty.is_float() { Self::Float(bits, ty) } else { Self::int(bits as i128, ty) }
    }

    /// `bits` in a scalar type, or in every element of a shaped one.
    pub fn splat(bits: u128, ty: Type) -> Self {
        if ty.is_shaped() { Dense::from_bits(ty, [bits]).into() } else { Self::from_bits(bits, ty) }
    }

    /// Zero in a scalar type, or in every element of a shaped one, complex ones too.
    pub fn zero(ty: Type) -> Self {
        let dense = || Dense::from_bytes(ty, vec![0; Dense::element_bytes(ty)]).into();
        if ty.is_shaped() { dense() } else { Self::from_bits(0, ty) }
    }

    pub fn index(value: i64) -> Self {
        Self::Int(value.into(), Type::INDEX)
    }

    pub fn i64(value: i64) -> Self {
        Self::Int(value.into(), Type::I64)
    }

    pub fn bool(value: bool) -> Self {
        Self::int(value, Type::I1)
    }

    pub fn string(text: &str) -> Self {
        Self::String(text.as_bytes().into(), None)
    }

    pub fn symbol(name: &str) -> Self {
        Self::Symbol([name.into()].into())
    }

    pub fn i64s(values: &[i64]) -> Self {
        Self::DenseArray(values.into(), Type::I64)
    }

    pub fn array(items: impl IntoIterator<Item = Attr>) -> Self {
        Self::Array(items.into_iter().collect())
    }

    /// The type of a typed attribute.
    pub fn ty(&self) -> Option<Type> {
        match self {
            Self::Int(_, ty) | Self::Float(_, ty) | Self::Resource(_, ty) => Some(*ty),
            Self::Dense(dense) => Some(dense.ty),
            Self::String(_, ty) | Self::Opaque(_, ty) => *ty,
            _ => None,
        }
    }

    /// The same elements in the type `ty`, which has as many. They are shared, not copied.
    pub fn reshaped(&self, ty: Type) -> Option<Self> {
        match self {
            Self::Dense(dense) => Some(Dense { ty, data: dense.data.clone() }.into()),
            Self::Resource(name, _) => Some(Self::Resource(name.clone(), ty)),
            _ => None,
        }
    }

    pub fn as_int(&self) -> Option<i64> {
        if let Self::Int(value, _) = self { i64::try_from(*value).ok() } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Int(value, ty) = self {
            (*ty == Type::I1).then_some(*value != 0)
        } else {
            None
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(bytes, _) = self { std::str::from_utf8(bytes).ok() } else { None }
    }

    pub fn as_array(&self) -> Option<&[Attr]> {
        if let Self::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_map(&self) -> Option<&AffineMap> {
        if let Self::Map(map) = self { Some(map) } else { None }
    }

    pub fn as_dense(&self) -> Option<&Dense> {
        if let Self::Dense(dense) = self { Some(dense) } else { None }
    }

    /// The bit pattern, zero-extended, of a scalar or of every element of a splat.
    pub fn splat_bits(&self) -> Option<u128> {
        match self {
            Self::Int(value, ty) => Some(*value as u128 & low_bits(ty.bits()?)),
            Self::Float(bits, _) => Some(*bits),
            Self::Dense(dense) if dense.is_splat() && dense.ty.element().is_scalar() => {
                Some(dense.bits(0))
            }
            _ => None,
        }
    }
}

fn low_bits(width: u32) -> u128 {
    u128::MAX >> (128 - width.clamp(1, 128))
}

/// Named attributes, sorted by name.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Attrs(Vec<(&'static str, Attr)>);

impl Attrs {
    pub fn with_capacity(entries: usize) -> Self {
        Self(Vec::with_capacity(entries))
    }

    /// Becomes equal to `other`, in the memory that it has.
    pub fn copy_from(&mut self, other: &Self) {
        self.0.clear();
        self.0.reserve_exact(other.0.len());
        self.0.extend_from_slice(&other.0);
    }

    pub fn get(&self, name: &str) -> Option<&Attr> {
        self.0.iter().find(|(key, _)| *key == name).map(|(_, attr)| attr)
    }

    /// Sets or removes an entry, and returns what it held.
    pub fn set(&mut self, name: &'static str, attr: impl Into<Option<Attr>>) -> Option<Attr> {
        match (self.0.binary_search_by_key(&name, |(key, _)| key), attr.into()) {
            (Ok(at), Some(attr)) => Some(std::mem::replace(&mut self.0[at].1, attr)),
            (Ok(at), None) => Some(self.0.remove(at).1),
            (Err(at), attr) => {
                // Most ops have one or two attributes; `Vec` would make room for four.
                self.0.reserve_exact(usize::from(attr.is_some() && self.0.len() < 4));
                self.0.insert(at, (name, attr?));
                None
            }
        }
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&'static str, &Attr)> + Clone {
        self.0.iter().map(|(name, attr)| (*name, attr))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

/// A copy of an attribute's or op's name that lives as long as the process.
pub fn intern(name: &str) -> &'static str {
    static NAMES: LazyLock<RwLock<FxHashSet<&'static str>>> = LazyLock::new(RwLock::default);
    if let Some(known) = NAMES.read().unwrap_or_else(PoisonError::into_inner).get(name) {
        return known;
    }
    let mut names = NAMES.write().unwrap_or_else(PoisonError::into_inner);
    let interned = names.get(name).copied().unwrap_or_else(|| String::leak(name.to_owned()));
    names.insert(interned);
    interned
}

/// The elements of a vector or tensor constant, row-major and little-endian.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Dense {
    pub ty: Type,
    /// Each scalar takes whole bytes, an `i1` too. Equal elements are stored once.
    data: Arc<Data>,
}

impl Dense {
    /// The bytes that one element of `ty` takes: for a complex number, both parts.
    pub fn element_bytes(ty: Type) -> usize {
        match ty.element().kind() {
            super::TypeKind::Complex(part) => 2 * Self::element_bytes(*part),
            _ => ty.element().bits().unwrap_or(8).div_ceil(8).max(1) as usize,
        }
    }

    /// `data` holds one element or all of them.
    pub fn from_bytes(ty: Type, mut data: Vec<u8>) -> Self {
        let size = Self::element_bytes(ty);
        if data.len() > size && data[size..] == data[..data.len() - size] {
            data = data[..size].to_vec();
        }
        Self { ty, data: Data::Bytes(data).into() }
    }

    /// Weights that stay in the source text. `None` unless `digits` are the hex of all the elements,
    /// which are whole bytes and not all equal.
    pub fn in_text(ty: Type, digits: Span) -> Option<Self> {
        let (text, each) =
            (&digits.source.text.as_bytes()[digits.range.clone()], 2 * Self::element_bytes(ty));
        let is_whole = ty.element().bits()?.is_multiple_of(8)
            && (ty.element_count()? as usize).checked_mul(each)? == text.len();
        let varies = || !text[each..].eq_ignore_ascii_case(&text[..text.len() - each]);
        (is_whole && text.len() > each && varies() && faster_hex::hex_check(text))
            .then(|| Self { ty, data: Data::Hex(digits, OnceLock::new()).into() })
    }

    /// From the bit patterns of one scalar element or of all of them.
    pub fn from_bits(ty: Type, elements: impl IntoIterator<Item = u128>) -> Self {
        let (size, keep) = (Self::element_bytes(ty), low_bits(ty.element().bits().unwrap_or(128)));
        let bytes = |bits: u128| {
            (bits & keep).to_le_bytes().into_iter().chain(std::iter::repeat(0)).take(size)
        };
        Self::from_bytes(ty, elements.into_iter().flat_map(bytes).collect())
    }

    pub fn is_splat(&self) -> bool {
        self.stored().byte_count() == Self::element_bytes(self.ty)
    }

    /// One element of a splat, else all, where they lie.
    pub fn stored(&self) -> Elements<'_> {
        self.data.elements()
    }

    /// The same as bytes, which for weights in the text are then held too.
    pub fn bytes(&self) -> &[u8] {
        self.data.bytes()
    }

    /// The bit pattern of the scalar element at row-major position `index`.
    pub fn bits(&self, index: usize) -> u128 {
        let (size, stored, mut bytes) = (Self::element_bytes(self.ty), self.stored(), [0; 16]);
        let start = if stored.byte_count() == size { 0 } else { index * size };
        stored.copy_part(start, &mut bytes[..size.min(16)]);
        u128::from_le_bytes(bytes)
    }

    /// As [`bits`](Self::bits), but counts the two parts of a complex element one by one.
    pub fn scalar(&self, index: usize) -> u128 {
        let Some(part) = self.ty.element().complex_part() else { return self.bits(index) };
        let (size, mut bytes) = (Self::element_bytes(part), [0; 16]);
        let start = index * size % self.stored().byte_count();
        self.stored().copy_part(start, &mut bytes[..size.min(16)]);
        u128::from_le_bytes(bytes)
    }

    pub fn element(&self, index: usize) -> Attr {
        Attr::from_bits(self.bits(index), self.ty.element())
    }
}

impl From<Dense> for Attr {
    fn from(dense: Dense) -> Self {
        Self::Dense(Arc::new(dense))
    }
}

/// A memref layout, in elements. Any entry may be [`DYNAMIC`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Strided {
    pub offset: i64,
    pub strides: Shape,
}

impl Strided {
    pub fn row_major(shape: &[i64]) -> Self {
        let mut strides = Shape::from_elem(1, shape.len());
        for dim in (1..shape.len()).rev() {
            let known = shape[dim] > 0 && strides[dim] != DYNAMIC;
            let product = strides[dim].checked_mul(shape[dim]).filter(|_| known);
            strides[dim - 1] = product.unwrap_or(DYNAMIC);
        }
        Self { offset: 0, strides }
    }

    /// Chooses the dynamic entries for a buffer of `shape`, and gives the elements that it spans.
    /// Each free stride steps over all that the others reach, and `gap` elements more.
    pub fn settle(mut self, shape: &[i64], gap: i64) -> Option<(Self, i64)> {
        let reach = |size: i64, stride: i64| (size - 1).max(0).checked_mul(stride);
        let (mut below, mut span) = (0i64, 1i64);
        for (&size, &stride) in shape.iter().zip(&self.strides).filter(|(_, it)| **it != DYNAMIC) {
            below = below.checked_sub(reach(size, stride)?.min(0))?;
            span = span.checked_add(reach(size, stride)?.checked_abs()?)?;
        }
        for (&size, stride) in
            shape.iter().zip(&mut self.strides).rev().filter(|(_, it)| **it == DYNAMIC)
        {
            *stride = span.checked_add(gap)?;
            span = span.checked_add(reach(size, *stride)?)?;
        }
        if self.offset == DYNAMIC {
            self.offset = below.checked_add(gap)?;
        }
        let elements =
            span.checked_add(self.offset.checked_sub(below).filter(|&lead| lead >= 0)?)?;
        Some((self, elements))
    }
}

impl From<Strided> for Attr {
    fn from(strided: Strided) -> Self {
        Self::Strided(Arc::new(strided))
    }
}

/// The keywords of a dialect's enum.
#[derive(Debug)]
pub struct EnumDef {
    /// `vector.kind` for `#vector.kind<add>`.
    pub name: &'static str,
    pub cases: &'static [(&'static str, u32)],
    /// Whether cases are bits that combine, as in `fastmath<nnan,nsz>`.
    pub flags: bool,
    /// For enums that MLIR stores as a plain integer (a comparison's predicate), its width.
    pub integer_bits: Option<u32>,
}

impl EnumDef {
    pub fn value(&self, keyword: &str) -> Option<u32> {
        self.cases.iter().find(|case| case.0 == keyword).map(|case| case.1)
    }

    pub fn keyword(&self, value: u32) -> Option<&'static str> {
        self.cases.iter().find(|case| case.1 == value).map(|case| case.0)
    }

    pub fn attr(&'static self, value: u32) -> Attr {
        match self.integer_bits {
            Some(bits) => Attr::int(value, Type::integer(bits)),
            None => Attr::Enum(self, value),
        }
    }

    /// The value in `attr`, if it belongs to this enum.
    pub fn read(&self, attr: &Attr) -> Option<u32> {
        match attr {
            Attr::Enum(def, value) if *def == self => Some(*value),
            Attr::Int(value, ty) if ty.bits() == self.integer_bits => {
                u32::try_from(*value).ok().filter(|&value| self.keyword(value).is_some())
            }
            _ => None,
        }
    }
}

impl PartialEq for EnumDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for EnumDef {}

impl std::hash::Hash for EnumDef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// Declares a Rust enum, its [`EnumDef`] (`Name::DEF`) and its [`AttrKind`](super::AttrKind).
/// `as 64` after the MLIR name stores it as an integer of that width.
macro_rules! keyword_enum {
    ($(#[$doc:meta])* $name:ident $mlir:literal $(as $bits:literal)?
        { $($case:ident $keyword:literal = $value:literal),* $(,)? }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name { $($case = $value),* }

        impl $name {
            pub const DEF: &$crate::ir::EnumDef = {
                static DEF: $crate::ir::EnumDef = $crate::ir::EnumDef {
                    name: $mlir,
                    cases: &[$(($keyword, $value)),*],
                    flags: false,
                    integer_bits: [$(Some($bits),)? None][0],
                };
                &DEF
            };
        }

        impl $crate::ir::AttrKind for $name {
            type Read = Self;
            type Write<'a> = Self;
            const SUMMARY: &str = concat!("one of:" $(, " ", $keyword)*);
            const KEYWORDS: Option<&$crate::ir::EnumDef> = Some(Self::DEF);

            fn read(attr: &$crate::ir::Attr) -> Option<Self> {
                match Self::DEF.read(attr)? {
                    $($value => Some(Self::$case),)*
                    _ => None,
                }
            }

            fn write(case: Self) -> $crate::ir::Attr {
                Self::DEF.attr(case as u32)
            }
        }
    };
}
pub(crate) use keyword_enum;
