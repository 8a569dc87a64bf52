//! Interfaces that ops of several dialects share. An op lists its own in its descriptor.

use std::ops::Range;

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

impl Size {
    /// The size of `dim` of ranked `shaped`, traced as far back as the ops' interfaces go.
    pub fn of(ir: &Ir, mut shaped: Value, mut dim: usize) -> Self {
        loop {
            let known = ir.ty(shaped).shape()[dim];
            if known != DYNAMIC {
                return Self::Is(known.into());
            }
            let owner = ir.owner(shaped);
            let told =
                owner.and_then(|op| Some(ir.def(op).interface::<Sizes>()?.0(ir, op, shaped, dim)));
            let tied = || Some(Self::SameAs(Destination::previous_version(ir, shaped)?, dim));
            match told.unwrap_or_else(tied) {
                Some(Self::Is(size)) => return Self::Is(ir.mixed(size)),
                Some(Self::SameAs(other, at)) if ir.ty(other).is_ranked() => {
                    (shaped, dim) = (other, at)
                }
                _ => return Self::SameAs(shaped, dim),
            }
        }
    }
}

/// Checks an op against the symbols that it names, once the whole module has passed `verify`.
pub struct SymbolUser(pub fn(&Module, &Symbols, OpRef) -> Verdict);
