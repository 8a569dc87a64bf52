//! The globals of `ml_program` and `util`, as constants and buffers.

use rustc_hash::FxHashMap;

use crate::diagnostic::Result;
use crate::dialects::bufferization::{MaterializeInDestination, ToTensor};
use crate::dialects::globals::{Load, Store, Variable};
use crate::dialects::memref::{self, GetGlobal};
use crate::dialects::{arith, func, shaped};
use crate::ir::{Attr, Ir, Module, Op, OpRef, Type, UnitId, Value};

/// Makes a constant of each global that is never stored to, and a `memref.global` of each other.
/// Says whether there were any.
pub fn lower_globals(module: &mut Module) -> Result<bool> {
    let variables = module.outer().find::<Variable>(module.outer().root());
    if variables.is_empty() {
        return Ok(false);
    }
    let mut accesses = accesses(module);
    for variable in variables {
        if let Some(users) = accesses.remove(&variable.0) {
            lower(module, variable, &users)?;
        }
        module.unit_mut(UnitId::OUTER).erase(variable);
    }
    Ok(true)
}

/// The loads and stores of each global, with those of one function together.
fn accesses(module: &Module) -> FxHashMap<Op, Vec<OpRef>> {
    let (symbols, mut found) = (module.symbols(), FxHashMap::<_, Vec<_>>::default());
    for at in module.descendants(module.root()) {
        let ir = module.unit(at.unit);
        if (ir.is::<Load>(at.op) || ir.is::<Store>(at.op))
            && let Some(variable) = Variable::of_access(module, &symbols, at)
        {
            found.entry(variable.0).or_default().push(at);
        }
    }
    found
}

fn lower(module: &mut Module, variable: Variable, users: &[OpRef]) -> Result<()> {
    let outer = module.outer();
    let (value, ty, name) =
        (variable.first_value(outer)?, variable.ty(outer), variable.name(outer));
    let is_stored = users.iter().any(|at| module.unit(at.unit).is::<Store>(at.op));
    let location = outer.location(variable);
    if !is_stored {
        for at in users {
            let b = &mut module.unit_mut(at.unit).before(at.op);
            b.location = location;
            let constant = arith::constant(b, value.clone());
            let constant = shaped::cast(b, constant, b.ty(b.result(at.op)));
            b.replace(at.op, &[constant]);
        }
        return Ok(());
    }
    let (buffer, held) =
        (Type::memref(ty.shape(), ty.element()), Type::tensor(ty.shape(), ty.element()));
    let elements =
        value.splat_bits().filter(|_| ty.is_scalar()).map_or(value, |bits| Attr::splat(bits, held));
    let b = &mut module.unit_mut(UnitId::OUTER).before(variable);
    let global = memref::Global::build(b, &name, buffer);
    b.set_attr(global, "sym_visibility", Attr::string("private"));
    b.set_attr(global, "initial_value", elements);
    b.set_attr(global, "alignment", Attr::i64(memref::ALIGNMENT));
    for together in users.chunk_by(|a, b| a.unit == b.unit) {
        let (ir, ops) = (module.unit_mut(together[0].unit), together.iter().map(|at| at.op));
        if together[0].unit == UnitId::OUTER {
            return Err(ir.error(together[0].op, "only a function can use a mutable global"));
        }
        let is_alone = is_only_view(ir, ops.clone());
        let b = &mut ir.at(ir.start_of(ir.body(ir.root())));
        let buffer = GetGlobal::build(b, &name, buffer).result(b);
        ops.for_each(|op| access(ir, op, (buffer, ty), is_alone));
    }
    Ok(())
}

/// Whether the loads among `ops` make just one tensor, which no callee can see. It may then be
/// updated in the global's own buffer.
fn is_only_view(ir: &Ir, ops: impl Iterator<Item = Op>) -> bool {
    let loads: Vec<Op> = ops.filter(|&op| ir.is::<Load>(op)).collect();
    let is_call = |op| ir.is::<func::Call>(op) || ir.is::<func::CallIndirect>(op);
    matches!(loads[..], [only] if ir.block_of(only) == Some(ir.body(ir.root())))
        && !ir.descendants(ir.root()).any(is_call)
}

fn access(ir: &mut Ir, op: Op, (buffer, ty): (Value, Type), is_alone: bool) {
    let b = &mut ir.before(op);
    let Some(&stored) = b.operands(op).first() else {
        let loaded = match ty.is_tensor() {
            true => ToTensor::build(b, buffer, ty).result(b),
            false => shaped::read_element(b, buffer, &[]),
        };
        if let Some(view) = b.defined_by::<ToTensor>(loaded).filter(|_| is_alone) {
            ["restrict", "writable"]
                .into_iter()
                .for_each(|flag| b.set_attr(view, flag, Attr::Unit));
        }
        let loaded = shaped::cast(b, loaded, b.ty(b.result(op)));
        return b.replace(op, &[loaded]);
    };
    if ty.is_tensor() {
        let stored = shaped::cast(b, stored, ty);
        let copy = MaterializeInDestination::build(b, stored, buffer, None);
        b.set_attr(copy, "writable", Attr::Unit);
    } else {
        memref::Store::build(b, stored, buffer, &[]);
    }
    b.erase(op);
}
