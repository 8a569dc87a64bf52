//! Interfaces that ops of several dialects share. An op lists its own in its descriptor.

use std::ops::{ControlFlow, Range};

use crate::ir::{DYNAMIC, Definition, Ir, Mixed, Module, Op, OpRef, Symbols, Use, Value, Verdict};

/// Destination-passing style: result `i` is a new version of the `i`th destination operand, and
/// has its shape. On memrefs such an op has no results and updates the destinations in place.
pub struct Destination {
    /// The name of the operand group that holds the destinations.
    pub group: &'static str,
}

impl Destination {
    /// The positions of `op`'s destination operands; empty if it has none.
    pub fn operands(ir: &Ir, op: Op) -> Range<usize> {
        let def = ir.def(op);
        let name = def.interface::<Self>().map(|destination| destination.group);
        let group = def.operands.iter().position(|group| Some(group.name) == name);
        group.map_or(0..0, |group| ir.operand_range(op, group))
    }

    /// The operand of which `result` is a new version.
    pub fn of_result(ir: &Ir, result: Value) -> Option<Use> {
        let Definition::Result(op, position) = ir.definition(result) else { return None };
        let index = Self::operands(ir, op).nth(position as usize)?;
        Some(Use { op, index: index as u32 })
    }

    /// The value of which `result` is a new version.
    pub fn previous_version(ir: &Ir, result: Value) -> Option<Value> {
        Self::of_result(ir, result).map(|used| ir.operand(used))
    }

    /// The result that is a new version of operand `used`.
    pub fn result_for(ir: &Ir, used: Use) -> Option<Value> {
        let position =
            Self::operands(ir, used.op).position(|index| index == used.index as usize)?;
        ir.results(used.op).get(position).copied()
    }
}

/// Where a dynamic size comes from.
#[derive(Clone, Copy)]
pub enum Size {
    Is(Mixed),
    /// It equals this dim of another tensor or memref.
    SameAs(Value, usize),
}

/// Says what a dim of one of the op's shaped results or block arguments is, without building ops.
/// Results of a [`Destination`] op need none.
pub struct Sizes(pub fn(&Ir, Op, Value, usize) -> Option<Size>);

/// Past this many links, a chain of equal sizes is worth remembering.
const SHORT_CHAIN: usize = 12;

impl Size {
    /// The size of `dim` of ranked `shaped`, traced as far back as the ops' interfaces go.
    pub fn of(ir: &Ir, shaped: Value, dim: usize) -> Self {
        let (mut at, mut chain) = ((shaped, dim), vec![]);
        // Unreachable code may have cycles.
        for links in 0..=ir.value_count() {
            if links >= SHORT_CHAIN
                && let Some(further) = ir.size_shortcut(at)
            {
                at = further;
                continue;
            }
            match Self::link(ir, at.0, at.1) {
                ControlFlow::Continue((op, next)) => {
                    chain.extend((links >= SHORT_CHAIN).then_some((op, at)));
                    at = next;
                }
                ControlFlow::Break(size) => {
                    if !chain.is_empty() {
                        ir.add_size_shortcuts(&chain, at);
                    }
                    return size;
                }
            }
        }
        Self::SameAs(shaped, dim)
    }

    /// Goes on to an equal dim, with the op that says so, or ends with all that is known.
    fn link(ir: &Ir, shaped: Value, dim: usize) -> ControlFlow<Self, (Op, (Value, usize))> {
        let known = ir.ty(shaped).shape()[dim];
        if known != DYNAMIC {
            return ControlFlow::Break(Self::Is(known.into()));
        }
        let owner = ir.owner(shaped);
        let told =
            owner.and_then(|op| Some(ir.def(op).interface::<Sizes>()?.0(ir, op, shaped, dim)));
        let tied = || Some(Self::SameAs(Destination::previous_version(ir, shaped)?, dim));
        match (told.unwrap_or_else(tied), owner) {
            (Some(Self::Is(size)), _) => ControlFlow::Break(Self::Is(ir.mixed(size))),
            (Some(Self::SameAs(other, at)), Some(op)) if ir.ty(other).is_ranked() => {
                ControlFlow::Continue((op, (other, at)))
            }
            _ => ControlFlow::Break(Self::SameAs(shaped, dim)),
        }
    }
}

/// Checks an op against the symbols that it names, once the whole module has passed `verify`.
pub struct SymbolUser(pub fn(&Module, &Symbols, OpRef) -> Verdict);
