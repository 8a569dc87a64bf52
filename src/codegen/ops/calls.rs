//! Calls and returns.

use super::{Emitter, handlers};
use crate::codegen::kernels;
use crate::codegen::llvm::{Ty, Val, Vals};
use crate::diagnostic::Result;
use crate::dialects::func;
use crate::ir::{Op, Value};

handlers! {
    func::Call => call,
    func::CallIndirect => call_indirect,
    func::Constant => |e, op| e.finish(op, &[e.part.functions[&named(e, op.0)].address()]),
}

/// The position in the plan of the symbol that `op` names.
pub(super) fn named(e: &Emitter, op: Op) -> usize {
    let plan = e.part.plan;
    plan.position(plan.named_by(e.symbol.at.unit, op).expect("the verifier checks symbols"))
}

fn call(e: &mut Emitter, op: func::Call) -> Result<()> {
    let callee = named(e, op.0);
    if e.part.plan.symbols[callee].is_kernel {
        return call_kernel(e, op, callee);
    }
    if e.part.plan.symbols[callee].finished >= e.symbol.finished {
        e.need_stack(op.0, e.ll.index(0));
    }
    emit_call(e, op.0, e.part.functions[&callee].address(), &op.operands(e.ir))
}

/// By name, as it may be in another part.
fn call_kernel(e: &mut Emitter, op: func::Call, kernel: usize) -> Result<()> {
    let (operands, mode) = (op.operands(e.ir), e.part.mode);
    let passed = kernels::passed_parts(mode, &e.ir.types(&operands));
    let arguments: Vals =
        e.host.into_iter().chain(kernels::only_passed(e.parts(&operands), &passed)).collect();
    let types = mode.signature(&[], &e.ir.types(e.ir.results(op))).results;
    let results = e.ll.call_c(&e.part.private_name(kernel), &arguments, &types);
    e.return_if_failed();
    e.finish(op, &results)
}

fn call_indirect(e: &mut Emitter, op: func::CallIndirect) -> Result<()> {
    let callee = e.get(op.callee(e.ir));
    e.guard(op.0, || callee.address_bits().eq(0), "calls an undefined function");
    e.need_stack(op.0, e.ll.index(0));
    emit_call(e, op.0, callee, &op.callee_operands(e.ir))
}

fn emit_call<'l>(e: &mut Emitter<'_, 'l>, op: Op, callee: Val<'l>, passed: &[Value]) -> Result<()> {
    let (ll, types) = (e.ll, e.ir.types(e.ir.results(op)));
    let arguments: Vals = e.host.into_iter().chain(e.parts(passed)).collect();
    let results = ll.call(callee, &arguments, &e.part.mode.signature(&[], &types).results);
    e.return_if_failed();
    let results = e.move_descriptors(&types, &results, |e, on_heap, bytes| {
        e.need_stack(op, bytes);
        let on_stack = ll.push_stack(bytes, 8);
        ll.copy_bytes(on_stack, on_heap, bytes);
        ll.call_c("free", &[on_heap], &[]);
        on_stack
    });
    e.finish(op, &results)
}

pub fn emit_return(e: &mut Emitter, op: Op) -> Result<()> {
    if !e.ir.is::<func::Return>(op) {
        return Err(super::unknown(e.ir, op));
    }
    let (ll, returned) = (e.ll, e.ir.operands(op));
    for &value in returned {
        e.check_returned(op, e.ir.ty(value), &e.parts(&[value]));
    }
    let parts = e.move_descriptors(&e.ir.types(returned), &e.parts(returned), |_, old, bytes| {
        let on_heap = ll.call_c("malloc", &[bytes], &[Ty::POINTER])[0];
        ll.copy_bytes(on_heap, old, bytes);
        on_heap
    });
    e.leave(&parts);
    Ok(())
}
