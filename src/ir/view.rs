//! Typed views of ops, and the [`op!`] macro that declares one with its descriptor.

use super::{Arity, Ir, Op, Type, Value, Values};

/// A `Copy` wrapper around an [`Op`] of a known kind, or with a known interface.
pub trait View: Copy + Into<Op> {
    fn of(ir: &Ir, op: Op) -> Option<Self>;
}

/// How a group of operands or results appears in a view's accessors and builder.
pub trait Slot {
    const ARITY: Arity;
    type Read;
    type Operands<'a>;
    type Types<'a>;

    fn read(values: &[Value]) -> Self::Read;
    fn operands<'a>(given: &'a Self::Operands<'_>) -> &'a [Value];
    fn types<'a>(given: &'a Self::Types<'_>) -> &'a [Type];
}

macro_rules! slots {
    ($($(#[$doc:meta])* $name:ident: $read:ty, $operands:ty, $types:ty, $reader:expr, $slice:expr;)*) => {$(
        $(#[$doc])*
        pub struct $name;

        impl Slot for $name {
            const ARITY: Arity = Arity::$name;
            type Read = $read;
            type Operands<'a> = $operands;
            type Types<'a> = $types;

            fn read(values: &[Value]) -> $read {
                $reader(values)
            }

            fn operands<'a>(given: &'a Self::Operands<'_>) -> &'a [Value] {
                $slice(given)
            }

            fn types<'a>(given: &'a Self::Types<'_>) -> &'a [Type] {
                $slice(given)
            }
        }
    )*};
}

slots! {
    /// Exactly one value.
    One: Value, Value, Type, |all: &[Value]| all[0], std::slice::from_ref;
    /// One value or none.
    Optional: Option<Value>, Option<Value>, Option<Type>, |all: &[Value]| all.first().copied(), Option::as_slice;
    /// Any number of values.
    Many: Values, &'a [Value], &'a [Type], Values::from_slice, AsRef::as_ref;
}

/// The index of `name` in `names`, at compile time.
pub const fn position(names: &[&str], name: &str) -> usize {
    let mut index = 0;
    while !names[index].eq_ignore_ascii_case(name) {
        index += 1;
    }
    index
}

/// Declares an op: a `Copy` view with an accessor for each name, `build`, and the descriptor `DEF`.
///
/// ```text
/// op! {
///     /// Reads one element.
///     Load "memref.load" {
///         operands { memref: One(is::MEMREF.read()), indices: Many(is::INDEX) }
///         attributes { }                       // required: parameters of `build`
///         optional { nontemporal: kind::Bool } // read as `Option`; `name as "mlirName": Kind`
///         inferred { result: One(is::ANY) }    // or `results`, whose types `build` then takes
///         regions { }
///         successors { }
///         traits: KNOWN_EFFECTS,
///         interfaces: [],
///         format: "...", infer: ..., verify: ..., fold: ..., terminator: Yield::DEF,
///     }
/// }
/// ```
///
/// The parts come in this order, and all but `traits` (`traits: ,` for none) may be left out.
/// `parents: ["scf.for"]` may follow `interfaces`.
macro_rules! op {
    ($($(#[$doc:meta])* $view:ident $name:literal {
        $(operands { $($operand:ident: $operand_slot:ident($operand_is:expr)),* $(,)? })?
        $(attributes { $($attr:ident $(as $attr_name:literal)?: $attr_kind:ty),* $(,)? })?
        $(optional { $($option:ident $(as $option_name:literal)?: $option_kind:ty),* $(,)? })?
        $(results { $($result:ident: $result_slot:ident($result_is:expr)),* $(,)? })?
        $(inferred { $($inferred:ident: $inferred_slot:ident($inferred_is:expr)),* $(,)? })?
        $(regions { $($region:ident),* $(,)? })?
        $(successors { $($successor:ident),* $(,)? })?
        traits: $($flag:ident)|*,
        $(interfaces: [$($interface:expr),* $(,)?],)?
        $(parents: [$($parent:literal),* $(,)?],)?
        $(format: $format:expr,)?
        $(infer: $infer:expr,)?
        $(verify: $verify:expr,)?
        $(fold: $fold:expr,)?
        $(terminator: $terminator:expr,)?
    })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub struct $view(pub $crate::ir::Op);

        impl From<$view> for $crate::ir::Op {
            fn from(view: $view) -> Self {
                view.0
            }
        }

        impl $crate::ir::View for $view {
            fn of(ir: &$crate::ir::Ir, op: $crate::ir::Op) -> Option<Self> {
                (ir.def(op) == Self::DEF).then_some(Self(op))
            }
        }

        // Names and parameter lists mirror the MLIR op's.
        #[allow(clippy::too_many_arguments, clippy::wrong_self_convention)]
        impl $view {
            pub const DEF: &$crate::ir::OpDef = {
                static DEF: $crate::ir::OpDef = $crate::ir::OpDef {
                    operands: &[$($($crate::ir::op!(@group $operand $operand_slot $operand_is)),*)?],
                    attributes: &[
                        $($($crate::ir::AttrSpec::new::<$attr_kind>(
                            $crate::ir::op!(@name $attr $($attr_name)?),
                            $crate::ir::Presence::Required,
                        ),)*)?
                        $($($crate::ir::AttrSpec::new::<$option_kind>(
                            $crate::ir::op!(@name $option $($option_name)?),
                            $crate::ir::Presence::Optional,
                        ),)*)?
                    ],
                    results: &[
                        $($($crate::ir::op!(@group $result $result_slot $result_is),)*)?
                        $($($crate::ir::op!(@group $inferred $inferred_slot $inferred_is),)*)?
                    ],
                    regions: $view::REGIONS,
                    successors: $view::SUCCESSORS,
                    traits: $crate::ir::Traits::empty()$(.union($crate::ir::Traits::$flag))*,
                    $(interfaces: &[$(&$interface),*],)?
                    $(parents: &[$($parent),*],)?
                    $(format: Some($format),)?
                    $(infer: Some($infer),)?
                    $(verify: Some($verify),)?
                    $(fold: Some($fold),)?
                    $(terminator: Some($terminator),)?
                    ..$crate::ir::OpDef::named($name)
                };
                &DEF
            };
            pub const OPERANDS: &[&str] = &[$($(stringify!($operand)),*)?];
            pub const RESULTS: &[&str] = &[$($(stringify!($result),)*)? $($(stringify!($inferred),)*)?];
            pub const REGIONS: &[&str] = &[$($(stringify!($region)),*)?];
            pub const SUCCESSORS: &[&str] = &[$($(stringify!($successor)),*)?];

            /// Creates the op. Its regions are left empty.
            pub fn build(
                b: &mut $crate::ir::Builder,
                $($($operand: <$crate::ir::$operand_slot as $crate::ir::Slot>::Operands<'_>,)*)?
                $($($attr: <$attr_kind as $crate::ir::AttrKind>::Write<'_>,)*)?
                $($($result: <$crate::ir::$result_slot as $crate::ir::Slot>::Types<'_>,)*)?
                $($($successor: $crate::ir::Block,)*)?
            ) -> Self {
                #[allow(unused_mut)]
                let mut spec = $crate::ir::OpSpec::new(Self::DEF)
                    $($(.operands(<$crate::ir::$operand_slot as $crate::ir::Slot>::operands(&$operand)))*)?
                    $($(.attr(
                        $crate::ir::op!(@name $attr $($attr_name)?),
                        <$attr_kind as $crate::ir::AttrKind>::write($attr),
                    ))*)?;
                $($(spec.results.extend_from_slice(
                    <$crate::ir::$result_slot as $crate::ir::Slot>::types(&$result),
                );)*)?
                $($(spec.successors.push($successor);)*)?
                Self(b.op(spec))
            }

            $($(pub fn $operand(self, ir: &$crate::ir::Ir) -> <$crate::ir::$operand_slot as $crate::ir::Slot>::Read {
                let group = const { $crate::ir::position(Self::OPERANDS, stringify!($operand)) };
                <$crate::ir::$operand_slot as $crate::ir::Slot>::read(ir.operand_group(self.0, group))
            })*)?

            $($(pub fn $attr(self, ir: &$crate::ir::Ir) -> <$attr_kind as $crate::ir::AttrKind>::Read {
                ir.attr(self.0, $crate::ir::op!(@name $attr $($attr_name)?))
                    .and_then(<$attr_kind as $crate::ir::AttrKind>::read)
                    .expect("the verifier checks declared attributes")
            })*)?

            $($(pub fn $option(self, ir: &$crate::ir::Ir) -> Option<<$option_kind as $crate::ir::AttrKind>::Read> {
                ir.attr(self.0, $crate::ir::op!(@name $option $($option_name)?))
                    .and_then(<$option_kind as $crate::ir::AttrKind>::read)
            })*)?

            $($($crate::ir::op!(@result $result $result_slot);)*)?
            $($($crate::ir::op!(@result $inferred $inferred_slot);)*)?

            $($(pub fn $region(self, ir: &$crate::ir::Ir) -> $crate::ir::Region {
                ir.regions(self.0)[const { $crate::ir::position(Self::REGIONS, stringify!($region)) }]
            })*)?

            $($(pub fn $successor(self, ir: &$crate::ir::Ir) -> $crate::ir::Block {
                ir.successors(self.0)[const { $crate::ir::position(Self::SUCCESSORS, stringify!($successor)) }]
            })*)?
        }
    )*};
    (@group $name:ident $slot:ident $constraint:expr) => {
        $crate::ir::Group {
            name: stringify!($name),
            arity: $crate::ir::Arity::$slot,
            constraint: $constraint,
        }
    };
    (@name $field:ident) => { stringify!($field) };
    (@name $field:ident $name:literal) => { $name };
    (@result $name:ident $slot:ident) => {
        pub fn $name(self, ir: &$crate::ir::Ir) -> <$crate::ir::$slot as $crate::ir::Slot>::Read {
            let group = const { $crate::ir::position(Self::RESULTS, stringify!($name)) };
            <$crate::ir::$slot as $crate::ir::Slot>::read(ir.result_group(self.0, group))
        }
    };
}
pub(crate) use op;
