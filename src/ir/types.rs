//! Builtin types. They are interned for the life of the process, so a [`Type`] is a pointer.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::{Attr, DYNAMIC, Strided};

/// Sizes, outermost first. [`DYNAMIC`] stands for `?`.
pub type Shape = SmallVec<[i64; 4]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    Signless,
    Signed,
    Unsigned,
}

macro_rules! float_kinds {
    ($($kind:ident $name:literal $bits:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum FloatKind { $($kind),* }

        impl FloatKind {
            pub const ALL: &[Self] = &[$(Self::$kind),*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$kind => $name),* }
            }

            pub fn bits(self) -> u32 {
                match self { $(Self::$kind => $bits),* }
            }
        }
    };
}

float_kinds! {
    F16 "f16" 16, BF16 "bf16" 16, TF32 "tf32" 19, F32 "f32" 32, F64 "f64" 64, F80 "f80" 80,
    F128 "f128" 128, F8E5M2 "f8E5M2" 8, F8E4M3 "f8E4M3" 8, F8E4M3FN "f8E4M3FN" 8,
    F8E5M2FNUZ "f8E5M2FNUZ" 8, F8E4M3FNUZ "f8E4M3FNUZ" 8, F8E4M3B11FNUZ "f8E4M3B11FNUZ" 8,
    F8E3M4 "f8E3M4" 8, F8E8M0FNU "f8E8M0FNU" 8, F6E2M3FN "f6E2M3FN" 6, F6E3M2FN "f6E3M2FN" 6,
    F4E2M1FN "f4E2M1FN" 4,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum TypeKind {
    Integer(u32, Signedness),
    Index,
    Float(FloatKind),
    None,
    Complex(Type),
    Tuple(Vec<Type>),
    Function {
        inputs: Vec<Type>,
        results: Vec<Type>,
    },
    /// `scalable` has one flag for each dim.
    Vector {
        shape: Shape,
        scalable: SmallVec<[bool; 4]>,
        element: Type,
    },
    Tensor {
        shape: Shape,
        element: Type,
        encoding: Option<Attr>,
    },
    UnrankedTensor {
        element: Type,
    },
    /// No `layout` means the identity: dense, row-major, offset 0.
    MemRef {
        shape: Shape,
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    },
    UnrankedMemRef {
        element: Type,
        space: Option<Attr>,
    },
    /// A type of another dialect: its text after the `!`.
    Opaque(String),
}

/// An interned type. `Display` comes from `syntax`.
#[derive(Clone, Copy)]
pub struct Type(&'static TypeKind);

impl PartialEq for Type {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Type {}

impl Hash for Type {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

macro_rules! common_types {
    ($($name:ident = $kind:expr,)*) => {
        impl Type {
            $(pub const $name: Type = { static KIND: TypeKind = $kind; Type(&KIND) };)*
            const COMMON: &[Type] = &[$(Self::$name),*];
        }
    };
}

common_types! {
    INDEX = TypeKind::Index,
    NONE = TypeKind::None,
    I1 = TypeKind::Integer(1, Signedness::Signless),
    I8 = TypeKind::Integer(8, Signedness::Signless),
    I16 = TypeKind::Integer(16, Signedness::Signless),
    I32 = TypeKind::Integer(32, Signedness::Signless),
    I64 = TypeKind::Integer(64, Signedness::Signless),
    F16 = TypeKind::Float(FloatKind::F16),
    BF16 = TypeKind::Float(FloatKind::BF16),
    F32 = TypeKind::Float(FloatKind::F32),
    F64 = TypeKind::Float(FloatKind::F64),
}

type Table = FxHashSet<&'static TypeKind>;

static INTERNED: LazyLock<Mutex<Table>> =
    LazyLock::new(|| Mutex::new(Type::COMMON.iter().map(|ty| ty.0).collect()));

thread_local! {
    /// Keeps threads that rewrite different functions off the shared lock.
    static SEEN: RefCell<Table> = RefCell::default();
}

impl Type {
    pub fn new(kind: TypeKind) -> Self {
        SEEN.with_borrow_mut(|seen| {
            if let Some(known) = seen.get(&kind) {
                return Self(known);
            }
            let mut all = INTERNED.lock().unwrap_or_else(PoisonError::into_inner);
            let interned = all.get(&kind).copied().unwrap_or_else(|| Box::leak(Box::new(kind)));
            all.insert(interned);
            seen.insert(interned);
            Self(interned)
        })
    }

    pub fn integer(bits: u32) -> Self {
        Self::new(TypeKind::Integer(bits, Signedness::Signless))
    }

    pub fn function(inputs: &[Type], results: &[Type]) -> Self {
        Self::new(TypeKind::Function { inputs: inputs.to_vec(), results: results.to_vec() })
    }

    /// A vector with no scalable dim.
    pub fn vector(shape: &[i64], element: Type) -> Self {
        let scalable = SmallVec::from_elem(false, shape.len());
        Self::new(TypeKind::Vector { shape: shape.into(), scalable, element })
    }

    pub fn scalable_vector(shape: &[i64], scalable: &[bool], element: Type) -> Self {
        Self::new(TypeKind::Vector { shape: shape.into(), scalable: scalable.into(), element })
    }

    pub fn tensor(shape: &[i64], element: Type) -> Self {
        Self::new(TypeKind::Tensor { shape: shape.into(), element, encoding: None })
    }

    /// A memref with the identity layout, in the default memory space.
    pub fn memref(shape: &[i64], element: Type) -> Self {
        Self::new(TypeKind::MemRef { shape: shape.into(), element, layout: None, space: None })
    }

    pub fn kind(self) -> &'static TypeKind {
        self.0
    }

    pub fn is_index(self) -> bool {
        self == Self::INDEX
    }

    /// An integer of any signedness; not `index`.
    pub fn is_integer(self) -> bool {
        matches!(self.0, TypeKind::Integer(..))
    }

    pub fn is_signless(self) -> bool {
        matches!(self.0, TypeKind::Integer(_, Signedness::Signless))
    }

    pub fn is_unsigned(self) -> bool {
        matches!(self.0, TypeKind::Integer(_, Signedness::Unsigned))
    }

    pub fn is_float(self) -> bool {
        matches!(self.0, TypeKind::Float(_))
    }

    /// An integer, `index` or float.
    pub fn is_scalar(self) -> bool {
        self.bits().is_some()
    }

    pub fn is_vector(self) -> bool {
        matches!(self.0, TypeKind::Vector { .. })
    }

    /// A tensor, ranked or not.
    pub fn is_tensor(self) -> bool {
        matches!(self.0, TypeKind::Tensor { .. } | TypeKind::UnrankedTensor { .. })
    }

    /// A memref, ranked or not.
    pub fn is_memref(self) -> bool {
        matches!(self.0, TypeKind::MemRef { .. } | TypeKind::UnrankedMemRef { .. })
    }

    pub fn is_shaped(self) -> bool {
        self.is_vector() || self.is_tensor() || self.is_memref()
    }

    /// A vector, or a tensor or memref of known rank.
    pub fn is_ranked(self) -> bool {
        matches!(
            self.0,
            TypeKind::Vector { .. } | TypeKind::Tensor { .. } | TypeKind::MemRef { .. }
        )
    }

    pub fn float_kind(self) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self.0 { Some(*kind) } else { None }
    }

    /// The type of each part of a complex number.
    pub fn complex_part(self) -> Option<Type> {
        if let TypeKind::Complex(part) = self.0 { Some(*part) } else { None }
    }

    /// How both engines hold it: a complex number as a vector of its two parts, and any other type
    /// as itself.
    #[inline]
    pub fn as_lanes(self) -> Type {
        self.complex_part().map_or(self, |part| Self::vector(&[2], part))
    }

    /// The width of a scalar. `index` has 64 bits on every supported target.
    pub fn bits(self) -> Option<u32> {
        match self.0 {
            TypeKind::Integer(bits, _) => Some(*bits),
            TypeKind::Index => Some(64),
            TypeKind::Float(kind) => Some(kind.bits()),
            _ => None,
        }
    }

    /// The element of a shaped type, and any other type itself.
    pub fn element(self) -> Type {
        match self.0 {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedTensor { element }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => *element,
            _ => self,
        }
    }

    /// The sizes of a ranked type; empty for any other.
    pub fn shape(self) -> &'static [i64] {
        match self.0 {
            TypeKind::Vector { shape, .. }
            | TypeKind::Tensor { shape, .. }
            | TypeKind::MemRef { shape, .. } => shape,
            _ => &[],
        }
    }

    pub fn rank(self) -> usize {
        self.shape().len()
    }

    /// One flag for each dim of a vector; empty for any other type.
    pub fn scalable_dims(self) -> &'static [bool] {
        if let TypeKind::Vector { scalable, .. } = self.0 { scalable } else { &[] }
    }

    pub fn is_scalable(self) -> bool {
        self.scalable_dims().contains(&true)
    }

    pub fn has_static_shape(self) -> bool {
        self.is_ranked() && !self.shape().contains(&DYNAMIC)
    }

    /// The product of a static shape (at vscale 1), unless it overflows.
    pub fn element_count(self) -> Option<i64> {
        let product = || self.shape().iter().try_fold(1i64, |count, &size| count.checked_mul(size));
        self.has_static_shape().then(product)?
    }

    /// The same container around another element; for a non-shaped type, `new` itself.
    pub fn with_element(self, new: Type) -> Type {
        if self.element() == new {
            return self;
        }
        let mut kind = self.0.clone();
        match &mut kind {
            TypeKind::Vector { element, .. }
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedTensor { element }
            | TypeKind::MemRef { element, .. }
            | TypeKind::UnrankedMemRef { element, .. } => *element = new,
            _ => return new,
        }
        Self::new(kind)
    }

    /// A memref's memory space.
    pub fn space(self) -> Option<&'static Attr> {
        match self.0 {
            TypeKind::MemRef { space, .. } | TypeKind::UnrankedMemRef { space, .. } => {
                space.as_ref()
            }
            _ => None,
        }
    }

    /// A memref's layout, unless it is the identity.
    pub fn layout(self) -> Option<&'static Attr> {
        if let TypeKind::MemRef { layout, .. } = self.0 { layout.as_ref() } else { None }
    }

    /// The offset and strides of a ranked memref whose layout has them.
    pub fn strided(self) -> Option<Strided> {
        let TypeKind::MemRef { shape, layout, .. } = self.0 else { return None };
        match layout {
            None => Some(Strided::row_major(shape)),
            Some(Attr::Strided(strided)) => Some(Strided::clone(strided)),
            Some(Attr::Map(map)) => map.as_strided(),
            Some(_) => None,
        }
    }

    /// Whether an element's row-major position is known to be its distance from the first.
    pub fn is_row_major(self) -> bool {
        let packed = Strided::row_major(self.shape()).strides;
        self.layout().is_none()
            || self.strided().is_some_and(|own| own.strides == packed && !packed.contains(&DYNAMIC))
    }

    /// The inputs and results of a function type.
    pub fn signature(self) -> Option<(&'static [Type], &'static [Type])> {
        let TypeKind::Function { inputs, results } = self.0 else { return None };
        Some((inputs, results))
    }
}
