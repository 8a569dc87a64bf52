//! The `memref` ops on one element.

use super::{Emitter, handlers, reduce};
use crate::codegen::llvm::{Ty, Val};
use crate::codegen::types;
use crate::diagnostic::Result;
use crate::dialects::arith::FastMath;
use crate::dialects::memref::{AtomicRmw, GenericAtomicRmw, Load, Prefetch, Store};
use crate::ir::{Op, Value};

handlers! {
    Load => load,
    Store => store,
    Prefetch => prefetch,
    AtomicRmw => atomic,
    GenericAtomicRmw => generic_atomic,
}

/// The address at `indices`, from which `op` will use `bytes`; by default, one element.
pub fn address<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Op,
    (memref, indices): (Value, &[Value]),
    bytes: Option<Val<'l>>,
) -> Val<'l> {
    let (address, memref) = (e.address(memref, indices), e.memref(memref));
    e.check_range(op, &memref, address, bytes.unwrap_or(e.ll.index(memref.element_bytes())));
    address
}

fn load(e: &mut Emitter, op: Load) -> Result<()> {
    let address = address(e, op.0, (op.memref(e.ir), &op.indices(e.ir)), None);
    e.finish(op, &[address.load(types::of(e.result_type(op)))])
}

fn store(e: &mut Emitter, op: Store) -> Result<()> {
    address(e, op.0, (op.memref(e.ir), &op.indices(e.ir)), None).store(e.get(op.value(e.ir)));
    Ok(())
}

/// A hint, which may point anywhere. Few CPUs can fetch instructions ahead, so that is dropped.
fn prefetch(e: &mut Emitter, op: Prefetch) -> Result<()> {
    let ir = e.ir;
    if op.is_data_cache(ir) {
        let address = e.address(op.memref(ir), &op.indices(ir));
        let hints = [op.is_write(ir).into(), op.locality_hint(ir).clamp(0, 3), 1];
        let [is_write, locality, is_data] = hints.map(|hint| e.ll.int(Ty::I32, hint));
        e.ll.effect("prefetch", &[Ty::POINTER], &[address, is_write, locality, is_data]);
    }
    Ok(())
}

/// Replaces the element at `address` by what `update` makes of it, in one step. `op` gets the old
/// value.
fn update_atomically<'a, 'l>(
    e: &mut Emitter<'a, 'l>,
    op: Op,
    address: Val<'l>,
    update: impl FnOnce(&mut Emitter<'a, 'l>, Val<'l>) -> Result<Val<'l>>,
) -> Result<()> {
    let (ll, ty) = (e.ll, types::of(e.result_type(op)));
    if ty.is_vector() || ty.bits() > 64 {
        return Err(e.error(op, "is atomic only on numbers of up to 64 bits"));
    }
    e.check_alignment(op, address, e.result_type(op));
    let word = ty.stored().as_int();
    let (attempt, done) = (ll.join([word]), ll.label());
    attempt.arrive(&[address.load_atomic(word).frozen()]);
    let expected = attempt.enter()[0];
    let old = expected.unsigned(ty.as_int()).bitcast(ty);
    let new = update(e, old)?.to_bits().unsigned(word);
    let (found, succeeded) = address.compare_exchange(expected, new);
    attempt.expect(&[found]);
    ll.branch(succeeded.frozen(), done, attempt.label);
    ll.enter(done);
    e.finish(op, &[old])
}

fn atomic(e: &mut Emitter, op: AtomicRmw) -> Result<()> {
    let (value, ty) = (e.get(op.value(e.ir)), e.result_type(op));
    let address = address(e, op.0, (op.memref(e.ir), &op.indices(e.ir)), None);
    update_atomically(e, op.0, address, |e, old| {
        let combine = |kind| reduce::combine(kind, [old, value], ty, FastMath::empty());
        Ok(op.kind(e.ir).combiner().map_or(value, combine))
    })
}

fn generic_atomic(e: &mut Emitter, op: GenericAtomicRmw) -> Result<()> {
    let address = address(e, op.0, (op.memref(e.ir), &op.indices(e.ir)), None);
    update_atomically(e, op.0, address, |e, old| Ok(e.yielded(e.ir.body(op), &[old])?[0]))
}
