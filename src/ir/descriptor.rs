//! The static description of a kind of op.

use std::any::Any;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};

use rustc_hash::FxHashMap;

use super::{Attr, AttrSpec, Ir, Op, OpSpec, Type, Types, Value, intern};

bitflags::bitflags! {
    /// Yes-or-no facts about a kind of op. An op with none is assumed to do anything.
    #[derive(Clone, Copy, PartialEq, Eq)]
    pub struct Traits: u32 {
        /// Does nothing but what its operands' [`Access`] says and what the ops in its regions do.
        /// It may still trap or go out of bounds, so it may be deleted but not run early.
        const KNOWN_EFFECTS = 1;
        /// Known effects, and safe to run where the program would not have run it.
        const PURE = 1 << 1 | Self::KNOWN_EFFECTS.bits();
        /// Known effects, and each result is a fresh buffer: never merged with an equal op.
        const ALLOCATES = 1 << 2 | Self::KNOWN_EFFECTS.bits();
        /// The first result is another view of the first operand's elements.
        const VIEW = 1 << 3;
        /// Has no operands, and its `fold` always gives a constant: if its one declared attribute
        /// is an integer called `value`, that one.
        const CONSTANT = 1 << 4 | Self::PURE.bits();
        /// Works lane by lane on scalars, vectors and tensors alike.
        const ELEMENTWISE = 1 << 5;
        const COMMUTATIVE = 1 << 6;
        const TERMINATOR = 1 << 7;
        /// Its blocks need no terminator.
        const NO_TERMINATOR = 1 << 8;
        /// Each of its regions has at most one block.
        const SINGLE_BLOCK = 1 << 9;
        /// Its regions use no value from outside.
        const ISOLATED = 1 << 10;
        /// Holds symbols. Order within its region does not matter.
        const SYMBOL_TABLE = 1 << 11;
        /// Lives in an arena of its own when it stands directly in a symbol table.
        const FUNCTION = 1 << 12 | Self::ISOLATED.bits();
        /// Its regions may run more than once.
        const LOOP = 1 << 13;
        /// Its iterations may run at the same time.
        const PARALLEL = 1 << 14 | Self::LOOP.bits();
        /// Its variadic operand groups are equally long, so it has no `operandSegmentSizes`.
        const EQUAL_GROUPS = 1 << 15;
        /// Its last region may be repeated any number of times, or left out.
        const VARIADIC_REGIONS = 1 << 16;
        /// Its last successor may be repeated any number of times, or left out.
        const VARIADIC_SUCCESSORS = 1 << 17;
        /// Of another dialect: nothing is known but its name.
        const FOREIGN = 1 << 18;
    }
}

bitflags::bitflags! {
    /// What an op does to the elements of an operand. On a memref these are memory effects;
    /// on a tensor they tell bufferization what the op will do to the tensor's buffer.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Access: u8 {
        const READ = 1;
        const WRITE = 2;
        const FREE = 4;
    }
}

/// The types that an operand or result may have.
#[derive(Clone, Copy)]
pub struct Constraint {
    /// Completes "must be ..." in the verifier's message.
    pub summary: &'static str,
    pub accepts: fn(Type) -> bool,
    /// The one type accepted, which custom syntax then leaves out.
    pub exact: Option<Type>,
    pub access: Access,
}

impl Constraint {
    pub const fn new(summary: &'static str, accepts: fn(Type) -> bool) -> Self {
        Self { summary, accepts, exact: None, access: Access::empty() }
    }

    pub const fn read(self) -> Self {
        Self { access: self.access.union(Access::READ), ..self }
    }

    pub const fn written(self) -> Self {
        Self { access: self.access.union(Access::WRITE), ..self }
    }

    pub const fn freed(self) -> Self {
        Self { access: self.access.union(Access::FREE), ..self }
    }
}

/// The constraints that several dialects share.
pub mod is {
    use super::{Constraint, Type};

    pub const ANY: Constraint = Constraint::new("any type", |_| true);
    pub const INDEX: Constraint =
        Constraint { exact: Some(Type::INDEX), ..Constraint::new("index", Type::is_index) };
    pub const I1: Constraint =
        Constraint { exact: Some(Type::I1), ..Constraint::new("i1", |ty| ty == Type::I1) };
    pub const SIGNLESS_OR_INDEX: Constraint =
        Constraint::new("a signless integer or index", |ty| ty.is_signless() || ty.is_index());
    pub const VECTOR: Constraint = Constraint::new("a vector", Type::is_vector);
    pub const MASK: Constraint =
        Constraint::new("a vector of i1", |ty| ty.is_vector() && ty.element() == Type::I1);
    pub const SHAPED: Constraint = Constraint::new("a shaped type", Type::is_shaped);
    pub const ANY_TENSOR: Constraint = Constraint::new("a tensor", Type::is_tensor);
    pub const TENSOR: Constraint =
        Constraint::new("a ranked tensor", |ty| ty.is_tensor() && ty.is_ranked());
    pub const ANY_MEMREF: Constraint = Constraint::new("a memref", Type::is_memref);
    pub const MEMREF: Constraint =
        Constraint::new("a ranked memref", |ty| ty.is_memref() && ty.is_ranked());
    pub const TENSOR_OR_MEMREF: Constraint =
        Constraint::new("a ranked tensor or memref", |ty| ty.is_ranked() && !ty.is_vector());
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Arity {
    One,
    Optional,
    Many,
}

/// A named run of operands or results.
#[derive(Clone, Copy)]
pub struct Group {
    pub name: &'static str,
    pub arity: Arity,
    pub constraint: Constraint,
}

/// What an op's one result simplifies to, with no other op built.
pub enum Folded {
    Value(Value),
    Constant(Attr),
}

/// A verifier's answer. The message follows the op's name: "`scf.for` needs a positive step".
pub type Verdict = Result<(), String>;

/// Returns a failed [`Verdict`] with the formatted message unless the condition holds.
macro_rules! require_that {
    ($condition:expr, $($message:tt)+) => {
        if !$condition {
            return Err(format!($($message)+));
        }
    };
}
pub(crate) use require_that as require;

type Infer = fn(&Ir, &OpSpec) -> Option<Types>;

/// Everything the compiler knows about one kind of op. Compared by address.
pub struct OpDef {
    pub name: &'static str,
    pub operands: &'static [Group],
    pub attributes: &'static [AttrSpec],
    /// At most one group is not [`Arity::One`], unless `verify` says how they split.
    pub results: &'static [Group],
    pub regions: &'static [&'static str],
    pub successors: &'static [&'static str],
    pub traits: Traits,
    /// The op that ends its blocks. Custom syntax may leave it out when it has no operands.
    pub terminator: Option<&'static OpDef>,
    /// The ops that it may stand in; any, if empty.
    pub parents: &'static [&'static str],
    /// Its custom syntax, in the language of `grammar/format.pest`; `None` for generic form only.
    pub format: Option<&'static str>,
    /// Its result types, where operands and attributes decide them. It sees unverified input.
    pub infer: Option<Infer>,
    /// Runs once the declared groups and attributes have been checked, in the whole arena.
    pub verify: Option<fn(&Ir, Op) -> Verdict>,
    pub fold: Option<fn(&Ir, Op) -> Option<Folded>>,
    /// Tables of facts that only some ops have, found by type with [`interface`](Self::interface).
    pub interfaces: &'static [&'static (dyn Any + Sync)],
}

impl OpDef {
    /// An op with nothing but a name, to build others from.
    pub const fn named(name: &'static str) -> Self {
        Self {
            name,
            operands: &[],
            attributes: &[],
            results: &[],
            regions: &[],
            successors: &[],
            traits: Traits::empty(),
            terminator: None,
            parents: &[],
            format: None,
            infer: None,
            verify: None,
            fold: None,
            interfaces: &[],
        }
    }

    /// The descriptor of an op from a dialect that we do not know.
    pub fn foreign(name: &str) -> &'static Self {
        static KNOWN: LazyLock<Mutex<FxHashMap<&str, &OpDef>>> = LazyLock::new(Mutex::default);
        const ALL: &[Group] = &[Group { name: "all", arity: Arity::Many, constraint: is::ANY }];
        let name = intern(name);
        KNOWN.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert_with(|| {
            let traits = Traits::FOREIGN;
            Box::leak(Box::new(Self { operands: ALL, results: ALL, traits, ..Self::named(name) }))
        })
    }

    pub fn has(&self, traits: Traits) -> bool {
        self.traits.contains(traits)
    }

    pub fn interface<I: Any>(&self) -> Option<&'static I> {
        self.interfaces.iter().find_map(|&interface| (interface as &dyn Any).downcast_ref())
    }

    pub fn dialect(&self) -> &'static str {
        self.name.split_once('.').map_or(self.name, |(dialect, _)| dialect)
    }

    /// Whether the operand count alone does not say how the operands split into groups.
    pub fn has_segments(&self) -> bool {
        Grouping::of(self) == Grouping::Segments
    }
}

impl PartialEq for OpDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for OpDef {}

impl std::hash::Hash for OpDef {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

/// How the operands of a kind of op fall into its declared groups.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grouping {
    Fixed,
    /// Only the group at this position varies in length.
    Variadic(u8),
    Even,
    Segments,
}

impl Grouping {
    pub fn of(def: &OpDef) -> Self {
        let mut variadic = def.operands.iter().zip(0..).filter(|it| it.0.arity != Arity::One);
        match (variadic.next(), variadic.next()) {
            (None, _) => Self::Fixed,
            (Some((_, position)), None) => Self::Variadic(position),
            _ if def.has(Traits::EQUAL_GROUPS) => Self::Even,
            _ => Self::Segments,
        }
    }

    /// Where group `index` lies among `count` operands.
    #[inline(always)]
    pub fn range(self, def: &OpDef, segments: &[u32], count: usize, index: usize) -> Range<usize> {
        match self {
            Self::Fixed => index..index + 1,
            Self::Variadic(position) => {
                let length = count.saturating_sub(def.operands.len() - 1);
                let start = |at: usize| if at > position.into() { at - 1 + length } else { at };
                start(index)..start(index + 1)
            }
            Self::Segments if !segments.is_empty() => {
                let start = segments[..index].iter().fold(0, |sum, &length| sum + length as usize);
                start..start + segments[index] as usize
            }
            Self::Segments | Self::Even => even_range(def.operands, count, index),
        }
    }
}

/// Where group `index` lies among `count` items, when all variadic groups are equally long.
pub(super) fn even_range(groups: &[Group], count: usize, index: usize) -> Range<usize> {
    let variadic = |groups: &[Group]| groups.iter().filter(|g| g.arity != Arity::One).count();
    let all = variadic(groups);
    if all == 0 {
        return index..index + 1;
    }
    let each = count.saturating_sub(groups.len() - all) / all;
    let before = variadic(&groups[..index]);
    let start = index - before + before * each;
    start..start + if groups[index].arity == Arity::One { 1 } else { each }
}
