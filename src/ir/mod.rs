//! Ops, values, regions, types and attributes, and the edit log. Knows no dialect.
//!
//! A [`Module`] is a list of [`Ir`] arenas: one for each function, and one for all the rest.
//! Entities ([`Op`], [`Value`], [`Block`], [`Region`]) are 32-bit ids into one arena.

mod affine;
mod arena;
mod attr;
mod attr_kind;
mod builder;
mod clone;
mod descriptor;
mod edit;
mod elements;
mod fingerprint;
mod linear;
mod memo;
mod mixed;
mod module;
mod pool;
mod remark;
mod types;
mod view;
mod walk;

pub use affine::{AffineExpr, AffineMap, AffineOp, IntegerSet};
pub use arena::{Block, Definition, Ir, Op, Region, Use, Value, Values};
pub use attr::{Attr, Attrs, Dense, EnumDef, Strided, intern};
pub use attr_kind::{AttrKind, AttrSpec, Presence, kind};
pub use builder::{Builder, OpSpec, Point, Types};
pub use clone::ValueMap;
pub use descriptor::{Access, Arity, Constraint, Folded, Group, OpDef, Traits, Verdict, is};
pub use edit::{Edit, Mark};
pub use elements::{Elements, Resource};
pub use fingerprint::Fingerprint;
pub use linear::{Atom, Linear, gcd};
pub use mixed::{DYNAMIC, Mixed, Mixeds};
pub use module::{LINK, Module, OpRef, Symbols, UnitId};
pub use remark::Remark;
pub use types::{FloatKind, Shape, Signedness, Type, TypeKind};
pub use view::{Many, One, Optional, Slot, View, position};
pub(crate) use {attr::keyword_enum, descriptor::require, view::op};
