//! The `transform` dialect: MLIR's own schedules, as rows of syntax. `script::upstream` gives
//! meaning to those that lanecraft can run, and refuses the others by name.
//!
//! A row declares only the attributes that its format shows. The rest stay in its dictionary.

mod control;
mod left_out;
mod patterns;
mod payload;
mod structured;

pub use self::control::{NAMED_SEQUENCE, YIELD};
pub use self::left_out::{LEFT_OUT, why_left_out};
pub use self::patterns::{Contraction, Reduction};
pub use self::payload::Layouts;
pub use self::structured::Side;
use crate::ir::{
    Arity, AttrKind, AttrSpec, EnumDef, Group, OpDef, Presence, Traits, is, keyword_enum, kind,
};

pub const DIALECT: &str = "transform";

const FAMILIES: [&[OpDef]; 4] = [control::ROWS, structured::ROWS, payload::ROWS, patterns::ROWS];

pub static OPS: &[&OpDef] = &{
    const SHARED: [&OpDef; 3] = [&NAMED_SEQUENCE, &YIELD, &control::MATCH_YIELD];
    const ROWS: usize =
        FAMILIES[0].len() + FAMILIES[1].len() + FAMILIES[2].len() + FAMILIES[3].len();
    let mut all = [&YIELD; SHARED.len() + ROWS];
    all.split_at_mut(SHARED.len()).0.copy_from_slice(&SHARED);
    let (mut next, mut family, mut row) = (SHARED.len(), 0, 0);
    while family < FAMILIES.len() {
        all[next] = &FAMILIES[family][row];
        (next, row) = (next + 1, row + 1);
        if row == FAMILIES[family].len() {
            (family, row) = (family + 1, 0);
        }
    }
    all
};
pub static ENUMS: &[&EnumDef] = &[];

keyword_enum! {
    /// What a sequence does when one of its steps fails in a way that leaves the payload whole.
    Failures "transform.failures" as 32 { Propagate "propagate" = 1, Suppress "suppress" = 2 }
}

keyword_enum! {
    Interface "transform.interface" as 32 {
        Linalg "LinalgOp" = 0, Tiling "TilingInterface" = 1, LoopLike "LoopLikeInterface" = 2,
    }
}

keyword_enum! {
    Comparison "transform.comparison" as 32 {
        Eq "eq" = 0, Ne "ne" = 1, Lt "lt" = 2, Le "le" = 3, Gt "gt" = 4, Ge "ge" = 5,
    }
}

const fn group(name: &'static str, arity: Arity) -> Group {
    Group { name, arity, constraint: is::ANY }
}

const fn one(name: &'static str) -> Group {
    group(name, Arity::One)
}

const fn maybe(name: &'static str) -> Group {
    group(name, Arity::Optional)
}

const fn many(name: &'static str) -> Group {
    group(name, Arity::Many)
}

const fn required<K: AttrKind>(name: &'static str) -> AttrSpec {
    AttrSpec::new::<K>(name, Presence::Required)
}

const fn optional<K: AttrKind>(name: &'static str) -> AttrSpec {
    AttrSpec::new::<K>(name, Presence::Optional)
}

const fn flag(name: &'static str) -> AttrSpec {
    optional::<kind::Unit>(name)
}

const fn list(name: &'static str) -> AttrSpec {
    optional::<kind::I64s>(name)
}

const TARGET: &[Group] = &[one("target")];
const RESULTS: &[Group] = &[many("results")];

const fn row(
    name: &'static str,
    operands: &'static [Group],
    attributes: &'static [AttrSpec],
    format: &'static str,
) -> OpDef {
    OpDef { operands, attributes, results: RESULTS, format: Some(format), ..OpDef::named(name) }
}

/// `%target {...} : (type) -> (types)`
const fn unary(name: &'static str) -> OpDef {
    row(name, TARGET, &[], "$target attr-dict `:` functional-type(operands, results)")
}

/// `%target {...} : type`, with no results.
const fn in_place(name: &'static str) -> OpDef {
    OpDef { results: &[], ..row(name, TARGET, &[], "$target attr-dict `:` type($target)") }
}

/// `def` with a body of steps, which ends in a yield that may be left out.
const fn with_body(def: OpDef, terminator: &'static OpDef) -> OpDef {
    let traits = def.traits.union(Traits::SINGLE_BLOCK);
    OpDef { regions: &["body"], traits, terminator: Some(terminator), ..def }
}

/// `def` with regions that only list other ops.
const fn with_lists(def: OpDef, regions: &'static [&'static str]) -> OpDef {
    let traits = def.traits.union(Traits::SINGLE_BLOCK).union(Traits::NO_TERMINATOR);
    OpDef { regions, traits, ..def }
}
