//! Gathers and scatters. Each lane's index is a raw offset, in elements, from the base's address.

use rustc_hash::FxHashSet;

use super::vector_memory::{read, write};
use super::{Emitter, handlers, tables};
use crate::analysis::effects;
use crate::analysis::uniform::is_uniform;
use crate::codegen::llvm::{Ty, Val};
use crate::codegen::memref::Memref;
use crate::diagnostic::Result;
use crate::dialects::arith;
use crate::dialects::vector::{Gather, Load, Scatter};
use crate::ir::{Access, Ir, Op, Type, Value};

/// How many ops back a gather looks for the load of its indices.
const LOOK_BACK: usize = 64;
/// How many values are looked at for the origin of its indices.
const DEEPEST_KEY: usize = 200;

handlers! {
    Gather => gather,
    Scatter => scatter,
}

/// `indices` before any sign extension. Instructions take twice as many 32-bit indices. A thread's
/// function has only the values from outside that its ops use.
fn narrowest(e: &Emitter, mut indices: Value) -> Value {
    let ir = e.ir;
    while let Some(cast) = ir.defining_op(indices)
        && [&arith::EXTSI, &arith::INDEX_CAST].contains(&ir.def(cast))
        && ir.ty(ir.operands(cast)[0]).element().bits() <= ir.ty(indices).element().bits()
        && e.is_bound(ir.operands(cast)[0])
    {
        indices = ir.operands(cast)[0];
    }
    indices
}

/// Whether the lanes of `keys` come from a division or from floats, but not from memory. Those are
/// positions in a resampling.
fn is_computed(ir: &Ir, keys: Value) -> bool {
    let (mut pending, mut seen, mut scales) = (vec![keys], FxHashSet::default(), false);
    while let Some(value) = pending.pop() {
        if !ir.ty(value).is_vector() || !seen.insert(value) {
            continue;
        }
        let is_pure = |&op: &Op| {
            ir.regions(op).is_empty()
                && effects::is_removable(ir, op)
                && effects::own_effects(ir, op).next().is_none()
        };
        let Some(op) = ir.defining_op(value).filter(is_pure).filter(|_| seen.len() < DEEPEST_KEY)
        else {
            return false;
        };
        scales |= [
            &arith::FPTOSI,
            &arith::FPTOUI,
            &arith::DIVSI,
            &arith::DIVUI,
            &arith::FLOORDIVSI,
            &arith::SHRSI,
            &arith::SHRUI,
        ]
        .contains(&ir.def(op));
        pending.extend(ir.operands(op));
    }
    scales
}

/// `indices` as a scalar that all lanes share, plus the rest. The rows of a resampling differ in the first alone.
fn shared_and_own<'l>(e: &mut Emitter<'_, 'l>, indices: Value) -> (Val<'l>, Val<'l>) {
    let (ir, indices) = (e.ir, narrowest(e, indices));
    let sum = ir.defining_op(indices).filter(|&op| *ir.def(op) == arith::ADDI);
    let sum = sum.filter(|&op| ir.operands(op).iter().all(|&term| e.is_bound(term)));
    let terms = sum.map_or(&[][..], |op| ir.operands(op));
    match terms.iter().position(|&term| is_uniform(ir, term)) {
        Some(at) => (e.get(terms[at]).lane(0), e.get(terms[1 - at])),
        None => (e.ll.zero(e.get(indices).ty.element()), e.get(indices)),
    }
}

/// The base's address, and that of each lane.
fn addresses<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Op,
    (memref, offsets): (&Memref<'l>, &[Value]),
    indices: Value,
    mask: Val<'l>,
) -> [Val<'l>; 2] {
    let (base, indices) = (memref.address(&e.parts(offsets)), e.get(narrowest(e, indices)));
    let lanes = base.advance(indices.signed(Ty::I64), memref.element_bytes());
    e.check_lanes(op, memref, lanes, mask);
    [base, lanes]
}

fn gather(e: &mut Emitter, op: Gather) -> Result<()> {
    let (ir, memref) = (e.ir, e.memref(op.base(e.ir)));
    let (mask, rest) = (e.get(op.mask(ir)), e.get(op.pass_thru(ir)));
    let [base, lanes] = addresses(e, op.0, (&memref, &op.offsets(ir)), op.indices(ir), mask);
    let table = ir.ty(op.base(ir));
    let keys = e.get(op.indices(ir));
    let is_whole = op.offsets(ir).iter().all(|&offset| ir.constant_int(offset) == Some(0));
    let count = table.element_count().filter(|_| is_whole && table.is_row_major());
    let from_table = || Some(rest.unless(mask, tables::look_up(base, count?, keys, rest.ty)?));
    let plain = || read("masked.gather", lanes, rest.ty.lane_bytes(), mask, rest);
    let is_small = count.is_some_and(|count| count <= 4 * i64::from(rest.ty.count()));
    let nearby =
        (!is_small && !rest.ty.is_scalable() && is_computed(ir, op.indices(ir))).then(|| {
            let (parts, far) =
                (shared_and_own(e, op.indices(ir)), || from_table().unwrap_or_else(plain));
            tables::look_nearby(base, parts, mask, rest.ty, far)
                .map(|found| rest.unless(mask, found))
        });
    if let Some(found) = nearby.flatten().or_else(from_table) {
        return e.finish(op, &[found]);
    }
    let is_slow = !e.ll.target.fast_gather && !rest.ty.is_scalable() && mask.is_always(-1);
    // Indices that are read again may not be those that were checked.
    let may_reload = is_slow && !e.part.mode.checks_bounds();
    let Some(keys) = may_reload.then(|| unchanged_indices(e, op)).flatten() else {
        return e.finish(op, &[plain()]);
    };
    // Where gathers are slow, loads are the limit, so each load takes two indices.
    let mut gathered = rest;
    for first in (0..rest.ty.count()).step_by(2) {
        let pair = keys.field(4 * first).load_aligned(Ty::I64, 4);
        for (lane, key) in [(first, pair.signed(Ty::I32).signed(Ty::I64)), (first + 1, pair >> 32)]
        {
            let element = base.advance(key, memref.element_bytes()).load(rest.ty.element());
            gathered = gathered.with_lane(e.ll.index(lane.into()), element);
        }
    }
    e.finish(op, &[gathered])
}

/// Where the indices still lie in memory, if they are an even number of `i32`s just read from
/// there.
fn unchanged_indices<'l>(e: &mut Emitter<'_, 'l>, op: Gather) -> Option<Val<'l>> {
    let (ir, indices) = (e.ir, narrowest(e, op.indices(e.ir)));
    let (load, ty) = (ir.defined_by::<Load>(indices)?, ir.ty(indices));
    let is_harmless = |between: Op| {
        let may_change_indices = |effect: effects::Effect| {
            effect.access.intersects(Access::WRITE | Access::FREE)
                && effect.may_touch(ir, load.base(ir))
        };
        ir.regions(between).is_empty() && !effects::own_effects(ir, between).any(may_change_indices)
    };
    let earlier = std::iter::successors(ir.previous(op), |&op| ir.previous(op)).take(LOOK_BACK);
    let is_unchanged = earlier.take_while(|&op| is_harmless(op)).any(|op| op == load.0);
    (is_unchanged && ty.element() == Type::I32 && ty.element_count()? % 2 == 0)
        .then(|| e.address(load.base(ir), &load.indices(ir)))
}

fn scatter(e: &mut Emitter, op: Scatter) -> Result<()> {
    let (ir, memref, mask) = (e.ir, e.memref(op.base(e.ir)), e.get(op.mask(e.ir)));
    let [_, lanes] = addresses(e, op.0, (&memref, &op.offsets(ir)), op.indices(ir), mask);
    let value = e.get(op.value_to_store(ir));
    write("masked.scatter", lanes, value.ty.lane_bytes(), mask, value);
    Ok(())
}
