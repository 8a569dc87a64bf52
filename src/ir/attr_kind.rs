//! What an op's declared attributes may hold, and the Rust values they are read as.

use std::sync::Arc;

use super::{AffineMap, Attr, EnumDef, IntegerSet, Type};

/// A family of attributes with one Rust representation. Dialects add their own.
pub trait AttrKind {
    type Read;
    type Write<'a>;
    /// Completes "must be ..." in the verifier's message.
    const SUMMARY: &str;
    /// For enums, the keywords that custom syntax uses.
    const KEYWORDS: Option<&EnumDef> = None;
    /// For numbers and dense arrays, the type that custom syntax leaves out.
    const IMPLIED_TYPE: Option<Type> = None;
    /// Whether it is an `array<...>`, which custom syntax spells `[1, 2]`.
    const DENSE_ARRAY: bool = false;

    /// `None` if `attr` is not of this kind.
    fn read(attr: &Attr) -> Option<Self::Read>;
    fn write(value: Self::Write<'_>) -> Attr;

    fn accepts(attr: &Attr) -> bool {
        Self::read(attr).is_some()
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Presence {
    Required,
    Optional,
}

/// One declared (inherent) attribute of an op. Generic syntax prints these as properties.
pub struct AttrSpec {
    pub name: &'static str,
    pub presence: Presence,
    pub summary: &'static str,
    pub accepts: fn(&Attr) -> bool,
    pub keywords: Option<&'static EnumDef>,
    pub implied_type: Option<Type>,
    pub dense_array: bool,
}

impl AttrSpec {
    pub const fn new<K: AttrKind>(name: &'static str, presence: Presence) -> Self {
        Self {
            name,
            presence,
            summary: K::SUMMARY,
            accepts: K::accepts,
            keywords: K::KEYWORDS,
            implied_type: K::IMPLIED_TYPE,
            dense_array: K::DENSE_ARRAY,
        }
    }
}

/// The attribute kinds that several dialects share.
pub mod kind {
    use super::*;

    macro_rules! kinds {
        ($($name:ident $summary:literal $({ $($extra:item)* })?
            |$attr:ident| -> $read:ty { $reader:expr } |$value:ident: $write:ty| $writer:expr;)*) => {$(
            #[doc = concat!("Holds `", $summary, "`.")]
            pub struct $name;

            impl AttrKind for $name {
                type Read = $read;
                type Write<'a> = $write;
                const SUMMARY: &str = $summary;
                $($($extra)*)?

                fn read($attr: &Attr) -> Option<$read> {
                    $reader
                }

                fn write($value: Self::Write<'_>) -> Attr {
                    $writer
                }
            }
        )*};
    }

    fn integer(attr: &Attr, ty: Type) -> Option<i64> {
        attr.as_int().filter(|_| attr.ty() == Some(ty))
    }

    fn dense_array(attr: &Attr, element: Type) -> Option<Arc<[i64]>> {
        match attr {
            Attr::DenseArray(values, ty) if *ty == element => Some(values.clone()),
            _ => None,
        }
    }

    kinds! {
        Any "an attribute" |attr| -> Attr { Some(attr.clone()) } |attr: Attr| attr;
        Unit "a unit attribute" |attr| -> () { (*attr == Attr::Unit).then_some(()) } |_unit: ()| Attr::Unit;
        Bool "true or false" |attr| -> bool { attr.as_bool() } |value: bool| Attr::bool(value);
        I32 "an i32" { const IMPLIED_TYPE: Option<Type> = Some(Type::I32); }
            |attr| -> i64 { integer(attr, Type::I32) } |value: i64| Attr::int(value, Type::I32);
        I64 "an i64" { const IMPLIED_TYPE: Option<Type> = Some(Type::I64); }
            |attr| -> i64 { integer(attr, Type::I64) } |value: i64| Attr::i64(value);
        Index "an index" { const IMPLIED_TYPE: Option<Type> = Some(Type::INDEX); }
            |attr| -> i64 { integer(attr, Type::INDEX) } |value: i64| Attr::index(value);
        I32s "an array<i32>"
            { const IMPLIED_TYPE: Option<Type> = Some(Type::I32); const DENSE_ARRAY: bool = true; }
            |attr| -> Arc<[i64]> { dense_array(attr, Type::I32) }
            |values: &'a [i64]| Attr::DenseArray(values.into(), Type::I32);
        I64s "an array<i64>"
            { const IMPLIED_TYPE: Option<Type> = Some(Type::I64); const DENSE_ARRAY: bool = true; }
            |attr| -> Arc<[i64]> { dense_array(attr, Type::I64) } |values: &'a [i64]| Attr::i64s(values);
        Str "a string" |attr| -> String { attr.as_str().map(Into::into) } |text: &'a str| Attr::string(text);
        Symbol "a symbol such as @name"
            |attr| -> Arc<str> { match attr { Attr::Symbol(path) if path.len() == 1 => Some(path[0].clone()), _ => None } }
            |name: &'a str| Attr::symbol(name);
        TypeAttr "a type"
            |attr| -> Type { if let Attr::Type(ty) = attr { Some(*ty) } else { None } } |ty: Type| Attr::Type(ty);
        Map "an affine map" |attr| -> AffineMap { attr.as_map().cloned() } |map: AffineMap| Attr::Map(map);
        Set "an integer set"
            |attr| -> IntegerSet { if let Attr::Set(set) = attr { Some(IntegerSet::clone(set)) } else { None } }
            |set: IntegerSet| Attr::Set(set.into());
    }

    /// Holds `[a, b, ...]` with every item of kind `K`.
    pub struct ArrayOf<K>(std::marker::PhantomData<K>);

    impl<K: AttrKind> AttrKind for ArrayOf<K> {
        type Read = Vec<K::Read>;
        type Write<'a> = Vec<K::Write<'a>>;
        const SUMMARY: &str = "an array with items of the right kind";

        fn read(attr: &Attr) -> Option<Self::Read> {
            attr.as_array()?.iter().map(K::read).collect()
        }

        fn write(items: Self::Write<'_>) -> Attr {
            Attr::array(items.into_iter().map(K::write))
        }

        fn accepts(attr: &Attr) -> bool {
            attr.as_array().is_some_and(|items| items.iter().all(K::accepts))
        }
    }
}
