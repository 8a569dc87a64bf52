//! A value of the payload, as scripts and hosts hold it.

use std::fmt;
use std::rc::Rc;

use super::Handle;
use super::verbs::Arg;
use crate::analysis::{bounds, constants};
use crate::diagnostic::Result;
use crate::ir::{Attr, Definition, Ir, Op, OpRef, Type, UnitId, Value};

/// An op's result or a block's argument. Unlike a [`Handle`], it does not follow rewrites.
#[derive(Clone)]
pub struct ValueHandle {
    /// Any handle into the value's module.
    pub(super) module: Handle,
    pub(super) unit: UnitId,
    pub(super) value: Value,
}

impl ValueHandle {
    /// Asks `question` of the value, unless it is gone.
    pub(super) fn ask<T>(&self, question: impl FnOnce(&Ir, Value) -> T) -> Result<T> {
        let payload = self.module.payload.borrow();
        let ir = payload.module.unit(self.unit);
        let owner = ir.owner(self.value).expect("a block remembers its last region");
        if ir.is_erased(owner) {
            return Err(payload.gone("the op of this value", OpRef { unit: self.unit, op: owner }));
        }
        Ok(question(ir, self.value))
    }

    fn handle(&self, ops: impl IntoIterator<Item = Op>) -> Handle {
        self.module.distinct(ops.into_iter().map(|op| OpRef { unit: self.unit, op }))
    }

    /// Its type.
    pub fn ty(&self) -> Result<Type> {
        self.ask(Ir::ty)
    }

    /// The op whose result it is; none for a block's argument.
    pub fn definition(&self) -> Result<Option<Handle>> {
        Ok(self.ask(Ir::defining_op)?.map(|op| self.handle([op])))
    }

    /// The op whose result it is, or in whose region it is an argument.
    pub fn owner(&self) -> Result<Handle> {
        Ok(self.handle(self.ask(Ir::owner)?))
    }

    /// Its position among the owner's results or the block's arguments.
    pub fn position(&self) -> Result<usize> {
        self.ask(|ir, value| match ir.definition(value) {
            Definition::Result(_, position) | Definition::Argument(_, position) => {
                position as usize
            }
        })
    }

    /// The ops that use it, each once, in source order.
    pub fn users(&self) -> Result<Handle> {
        let users = self.ask(|ir, value| in_source_order(ir, ir.users(value).collect()))?;
        Ok(self.handle(users))
    }

    /// The attribute that a constant op gives it.
    pub fn constant(&self) -> Result<Option<Attr>> {
        self.ask(Ir::constant)
    }

    /// Whether it depends only on constants, so that it can be computed at compile time.
    pub fn is_constant(&self) -> Result<bool> {
        self.ask(constants::is_constant)
    }

    /// For each dim of a tensor or memref, the largest size that it can have, if one is known.
    pub fn max_shape(&self) -> Result<Vec<Option<i64>>> {
        self.ask(|ir, value| (0..ir.ty(value).rank()).map(|dim| max_size(ir, value, dim)).collect())
    }
}

fn max_size(ir: &Ir, shaped: Value, dim: usize) -> Option<i64> {
    bounds::upper_bound(ir, &bounds::dim(ir, shaped, dim))
}

/// Sorts ops of one arena by where they stand, outer ops first.
pub(super) fn in_source_order(ir: &Ir, ops: Vec<Op>) -> Vec<Op> {
    let path = |op: Op| ir.ancestry(op).collect::<Vec<_>>();
    let block_position = |op: Op| {
        let block = ir.block_of(op)?;
        let blocks = ir.regions(ir.parent(op)?).iter().flat_map(|&region| ir.blocks(region));
        blocks.copied().position(|other| other == block)
    };
    let mut paths: Vec<Vec<Op>> = ops.into_iter().map(path).collect();
    paths.sort_by(|left, right| {
        match left.iter().rev().zip(right.iter().rev()).find(|(left, right)| left != right) {
            None => left.len().cmp(&right.len()),
            Some((&left, &right)) if ir.block_of(left) == ir.block_of(right) => {
                ir.is_before(right, left).cmp(&ir.is_before(left, right))
            }
            Some((&left, &right)) => block_position(left).cmp(&block_position(right)),
        }
    });
    paths.into_iter().map(|path| path[0]).collect()
}

impl PartialEq for ValueHandle {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.module.payload, &other.module.payload)
            && (self.unit, self.value) == (other.unit, other.value)
    }
}

impl fmt::Display for ValueHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let described = self.ask(|ir, value| {
            let (role, position) = match ir.definition(value) {
                Definition::Result(_, position) => ("result", position),
                Definition::Argument(_, position) => ("argument", position),
            };
            let name = ir.owner(value).map_or("", |op| ir.name(op));
            format!("{role} {position} of {name} : {}", ir.ty(value))
        });
        f.write_str(described.as_deref().unwrap_or("a value that is gone"))
    }
}

impl From<&ValueHandle> for Arg {
    fn from(value: &ValueHandle) -> Self {
        Self::Value(value.unit, value.value)
    }
}
