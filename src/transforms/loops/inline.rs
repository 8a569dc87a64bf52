//! Replaces calls by the bodies of the functions that they call.

use super::legalize;
use crate::diagnostic::Result;
use crate::dialects::func::{Call, Func, Return};
use crate::dialects::{memref, scf};
use crate::ir::{Ir, Module, Op, OpRef, Point, Symbols, ValueMap, Values};

/// Inlines each of `ops` that is a call, and the calls to defined functions in each that is not.
/// The calls that this brings in stay calls. Returns whether anything changed.
pub fn inline(module: &mut Module, ops: &[OpRef]) -> Result<bool> {
    let symbols = module.symbols();
    let mut calls = vec![];
    for &root in ops {
        for at in module.descendants(root).filter(|at| module.unit(at.unit).is::<Call>(at.op)) {
            match callee(module, &symbols, at) {
                Ok(function) => calls.push((at, function)),
                Err(refusal) if at == root => return Err(refusal),
                Err(_) => {}
            }
        }
    }
    calls.sort_unstable();
    calls.dedup();
    // Copies, so that what is inlined does not depend on the order of the calls.
    let mut bodies = rustc_hash::FxHashMap::default();
    for (_, function) in &calls {
        bodies.entry(function.unit).or_insert_with(|| module.unit(function.unit).clone());
    }
    for (at, function) in &calls {
        replace_call(module.unit_mut(at.unit), at.op, &bodies[&function.unit], Func(function.op))?;
    }
    Ok(!calls.is_empty())
}

fn callee(module: &Module, symbols: &Symbols, at: OpRef) -> Result<OpRef> {
    let ir = module.unit(at.unit);
    let name = Call(at.op).callee(ir);
    let definition = symbols.lookup(module, at, &name).and_then(|found| {
        let (ir, function) = (module.unit(found.unit), Func(found.op));
        (ir.is::<Func>(found.op) && !function.is_declaration(ir))
            .then(|| (found, function.no_inline(ir)))
    });
    match definition {
        None => Err(ir.error(at.op, format!("`@{name}` has no body"))),
        Some((found, _)) if would_pile_up(module, at, found) => {
            Err(ir
                .error(at.op, format!("the stack buffers of `@{name}` would pile up in this loop")))
        }
        Some((found, None)) if Call(at.op).no_inline(ir).is_none() => Ok(found),
        Some(_) => Err(ir.error(at.op, format!("`@{name}` or this call is marked `no_inline`"))),
    }
}

/// Whether `call` may be repeated by branches or an `scf.while`, which unlike a return free no `memref.alloca`.
fn would_pile_up(module: &Module, call: OpRef, function: OpRef) -> bool {
    let (ir, callee) = (module.unit(call.unit), module.unit(function.unit));
    let has_branches = |op: Op| ir.regions(op).iter().any(|&region| ir.blocks(region).len() > 1);
    ir.ancestry(call.op).any(|op| has_branches(op) || ir.is::<scf::While>(op))
        && callee.descendants(function.op).any(|op| callee.is::<memref::Alloca>(op))
}

fn replace_call(ir: &mut Ir, call: Op, from: &Ir, function: Func) -> Result<()> {
    let (arguments, types) = (Values::from_slice(ir.operands(call)), ir.types(ir.results(call)));
    let b = &mut ir.before(call);
    let copy = b.import_op(from, function.0, &mut ValueMap::default());
    let (scope, body) = (scf::ExecuteRegion::build(b, &types), b.body(copy));
    ir.move_blocks(Func(copy).body(ir), scope.region(ir));
    ir.erase(copy);
    for (parameter, argument) in Values::from_slice(ir.arguments(body)).into_iter().zip(arguments) {
        ir.replace_uses(parameter, argument);
    }
    ir.set_arguments(body, Values::new());
    let blocks = ir.blocks(scope.region(ir)).to_vec();
    for end in blocks
        .iter()
        .filter_map(|&block| ir.cast::<Return>(ir.terminator(block)))
        .collect::<Vec<_>>()
    {
        let values = end.operands(ir);
        scf::Yield::build(&mut ir.before(end), &values);
        ir.erase(end);
    }
    ir.replace_with(call, scope);
    let mut made = vec![scope.0];
    if blocks.len() == 1 && ir.is::<scf::Yield>(ir.terminator(body)) {
        made = ir.body_ops(body);
        let results = ir.inline_block(body, &[], Point::Before(scope.0));
        ir.forward(scope, &made);
        ir.replace(scope, &results);
    }
    made.into_iter().try_for_each(|op| legalize(ir, op))
}
