//! Vector loads and stores of consecutive elements.

use super::access::address;
use super::short_lanes::Edge;
use super::{Emitter, handlers, realign};
use crate::analysis::effects;
use crate::codegen::llvm::{Ty, Val};
use crate::codegen::types;
use crate::diagnostic::Result;
use crate::dialects::vector::{CompressStore, ExpandLoad, Load, MaskedLoad, MaskedStore, Store};
use crate::ir::{Op, Type, Value};
use crate::target::Arch;

handlers! {
    Load => load,
    Store => store,
    MaskedLoad => masked_load,
    MaskedStore => masked_store,
    ExpandLoad => expand_load,
    CompressStore => compress_store,
}

/// The address of a whole vector of type `ty`.
fn whole<'l>(e: &mut Emitter<'_, 'l>, op: Op, at: (Value, &[Value]), ty: Type) -> Result<Val<'l>> {
    if !e.ir.ty(at.0).element().is_vector() {
        require_row(e, op, ty)?;
    }
    let held = types::of(ty);
    Ok(address(e, op, at, Some(e.ll.lane_count(held) * i64::from(held.lane_bytes()))))
}

/// The lanes of several rows are not consecutive in memory.
fn require_row(e: &Emitter, op: Op, ty: Type) -> Result<()> {
    let is_row = ty.shape().iter().rev().skip(1).all(|&size| size == 1);
    if is_row { Ok(()) } else { Err(super::unknown(e.ir, op)) }
}

fn load(e: &mut Emitter, op: Load) -> Result<()> {
    let ty = e.result_type(op);
    let address = whole(e, op.0, (op.base(e.ir), &op.indices(e.ir)), ty)?;
    e.finish(op, &[address.load(types::of(ty))])
}

/// Outside all loops, makes stores that passed by the cache visible to other threads. Only x86
/// orders them more weakly than others.
pub fn fence_nontemporal(e: &mut Emitter) {
    if e.loops.is_empty() && std::mem::take(&mut e.needs_fence) && e.ll.target.arch == Arch::X86_64
    {
        e.ll.effect("x86.sse.sfence", &[], &[]);
    }
}

/// Whether the elements of `buffer` may be taken to be aligned. A `memref.view` may start at any
/// byte, and under bounds checks no false promise may lead to a fault.
fn has_aligned_elements(e: &Emitter, buffer: Value) -> bool {
    let root = effects::first_buffer(e.ir, buffer);
    !e.part.mode.checks_bounds() && e.ir.ty(root).element() == e.ir.ty(buffer).element()
}

fn store(e: &mut Emitter, op: Store) -> Result<()> {
    let (ll, ir) = (e.ll, e.ir);
    let (value, ty) = (e.get(op.value_to_store(ir)), ir.ty(op.value_to_store(ir)));
    let address = whole(e, op.0, (op.base(ir), &op.indices(ir)), ty)?;
    let is_trusted = has_aligned_elements(e, op.base(ir));
    if is_trusted && realign::defer(e, op, address, value) {
        return Ok(());
    }
    let bytes = value.ty.count() * value.ty.lane_bytes();
    // Outside a loop, the fence would cost more than the store can gain.
    let is_nontemporal = op.nontemporal(ir) == Some(true) && !e.loops.is_empty();
    if !is_nontemporal || !bytes.is_multiple_of(16) || value.ty.is_scalable() {
        address.store(value);
        return Ok(());
    }
    e.needs_fence = true;
    // Such a store faults unless it is aligned. A test goes the same way along a whole row.
    let alignment = (1 << bytes.trailing_zeros()).min(ll.target.vector_bits / 8);
    if op.alignment(ir) >= Some(alignment.into()) && is_trusted {
        address.store_nontemporal(value, alignment);
    } else {
        let is_aligned = (address.address_bits() & i64::from(alignment - 1)).eq(0);
        ll.when(is_aligned, || address.store_nontemporal(value, alignment));
        ll.when(!is_aligned, || address.store(value));
    }
    Ok(())
}

/// The address of the first lane of an access under `mask`, and that mask.
fn masked<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Op,
    (base, indices): (Value, &[Value]),
    mask: Value,
) -> Result<[Val<'l>; 2]> {
    require_row(e, op, e.ir.ty(mask))?;
    let (memref, mask) = (e.memref(base), e.get(mask));
    let address = e.address(base, indices);
    if e.part.mode.checks_bounds() {
        let lanes = address.advance(e.ll.step(mask.ty.of(Ty::I64)), memref.element_bytes());
        e.check_lanes(op, &memref, lanes, mask);
    }
    Ok([address, mask])
}

/// Calls an intrinsic that reads the lanes under `mask` from `source`, one address or many.
pub fn read<'l>(
    name: &str,
    source: Val<'l>,
    alignment: u32,
    mask: Val<'l>,
    rest: Val<'l>,
) -> Val<'l> {
    let stored = rest.ty.stored();
    let (overloads, arguments) = ([stored, source.ty], [source, mask, rest.unsigned(stored)]);
    source.ll.call_intrinsic(name, &overloads, &arguments, Some(alignment), &[stored])[0]
        .unsigned(rest.ty)
}

/// The inverse of [`read`].
pub fn write<'l>(name: &str, target: Val<'l>, alignment: u32, mask: Val<'l>, value: Val<'l>) {
    let stored = value.ty.stored();
    let (overloads, arguments) = ([stored, target.ty], [value.unsigned(stored), target, mask]);
    target.ll.call_intrinsic(name, &overloads, &arguments, Some(alignment), &[]);
}

fn masked_load(e: &mut Emitter, op: MaskedLoad) -> Result<()> {
    let (ir, rest) = (e.ir, e.get(op.pass_thru(e.ir)));
    let [address, mask] = masked(e, op.0, (op.base(ir), &op.indices(ir)), op.mask(ir))?;
    let loaded = match Edge::new(e, address, op.mask(ir), rest.ty) {
        Some(edge) if rest.is_always(0) => edge.load(),
        Some(edge) => rest.unless(mask, edge.load()),
        None => read("masked.load", address, rest.ty.lane_bytes(), mask, rest),
    };
    e.finish(op, &[loaded])
}

fn masked_store(e: &mut Emitter, op: MaskedStore) -> Result<()> {
    let (ir, value) = (e.ir, e.get(op.value_to_store(e.ir)));
    let [address, mask] = masked(e, op.0, (op.base(ir), &op.indices(ir)), op.mask(ir))?;
    match Edge::new(e, address, op.mask(ir), value.ty) {
        Some(edge) => edge.store(value),
        None => write("masked.store", address, value.ty.lane_bytes(), mask, value),
    }
    Ok(())
}

/// The address of as many consecutive elements as `mask` has lanes that are on.
fn packed<'l>(e: &mut Emitter<'_, 'l>, op: Op, at: (Value, &[Value]), mask: Val<'l>) -> Val<'l> {
    let bytes = mask.unsigned(Ty::I64).reduce("add") * types::element_bytes(e.ir.ty(at.0));
    address(e, op, at, Some(bytes))
}

fn expand_load(e: &mut Emitter, op: ExpandLoad) -> Result<()> {
    let (mask, rest) = (e.get(op.mask(e.ir)), e.get(op.pass_thru(e.ir)));
    let address = packed(e, op.0, (op.base(e.ir), &op.indices(e.ir)), mask);
    let stored = rest.unsigned(rest.ty.stored());
    let loaded =
        e.ll.intrinsic("masked.expandload", &[stored.ty], &[address, mask, stored], stored.ty);
    e.finish(op, &[loaded.unsigned(rest.ty)])
}

fn compress_store(e: &mut Emitter, op: CompressStore) -> Result<()> {
    let (mask, value) = (e.get(op.mask(e.ir)), e.get(op.value_to_store(e.ir)));
    let address = packed(e, op.0, (op.base(e.ir), &op.indices(e.ir)), mask);
    let stored = value.unsigned(value.ty.stored());
    e.ll.compress_store(stored, address, mask);
    Ok(())
}
