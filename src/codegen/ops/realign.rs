//! The stores of a loop that is [non-temporal](machine::set_nontemporal). Each trip writes the aligned register that
//! its lanes begin in, filled up with the last lanes of the trip before. The two ends are masked, since a
//! line that gets both kinds of store is slow to write.

use super::{Emitter, vector_memory};
use crate::analysis::bounds;
use crate::codegen::llvm::{Linkage, Ty, Val};
use crate::dialects::machine;
use crate::dialects::vector::Store;

/// A store that waits for the end of the trip.
pub struct Row<'l> {
    store: Store,
    place: Place<'l>,
    words: Val<'l>,
    /// A stack slot, which LLVM turns into a register, for the words of the trip before.
    earlier: Val<'l>,
}

/// With an address of its own for each row, LLVM would run out of registers.
enum Place<'l> {
    At(Val<'l>),
    /// So many bytes after the row before.
    After(Val<'l>),
}

/// Keeps a store for [`finish_trip`], if it is one of such a loop's.
pub fn defer<'l>(e: &mut Emitter<'_, 'l>, store: Store, address: Val<'l>, value: Val<'l>) -> bool {
    let (ll, ty) = (e.ll, Ty::I32.times(e.ll.target.vector_bits / 32));
    let is_marked = e.ir.parent(store).is_some_and(|at| machine::is_nontemporal(e.ir, at));
    let Some(around) = e.loops.last().filter(|_| is_marked) else { return false };
    let fills_register = value.ty.count() * value.ty.bits() == ll.target.vector_bits;
    if !fills_register || !around.step.is_always(i64::from(value.ty.count())) {
        return false;
    }
    let gap = around.rows.last().and_then(|last| distance(e, last.store, store));
    let earlier = ll.slot_for(ty);
    ll.at_end_of(around.before, || earlier.store(ll.zero(ty)));
    let place = gap.map_or(Place::At(address.opaque()), Place::After);
    let row = Row { store, place, words: value.bitcast(ty), earlier };
    e.loops.last_mut().map(|around| around.rows.push(row)).is_some()
}

/// The bytes from one store to another, if their indices differ by constants.
fn distance<'l>(e: &Emitter<'_, 'l>, from: Store, to: Store) -> Option<Val<'l>> {
    let ir = e.ir;
    let memref = (from.base(ir) == to.base(ir)).then(|| e.memref(to.base(ir)))?;
    let mut bytes = e.ll.index(0);
    for ((from, to), stride) in
        from.indices(ir).into_iter().zip(to.indices(ir)).zip(&memref.strides)
    {
        let steps = (bounds::sum(ir, to) - bounds::sum(ir, from)).as_const()?;
        bytes = bytes + *stride * steps.checked_mul(memref.element_bytes())?;
    }
    Some(bytes)
}

fn with_addresses<'r, 'l>(rows: &'r [Row<'l>]) -> impl Iterator<Item = (&'r Row<'l>, Val<'l>)> {
    rows.iter().scan(None, |last: &mut Option<Val<'l>>, row| {
        let address = match row.place {
            Place::At(address) => address,
            Place::After(bytes) => (*last)?.advance(bytes, 1).opaque(),
        };
        Some((row, *last.insert(address)))
    })
}

/// Stores the `rows` of one trip.
pub fn finish_trip<'l>(
    e: &mut Emitter<'_, 'l>,
    rows: &[Row<'l>],
    [is_first, is_last]: [Val<'l>; 2],
) {
    let ll = e.ll;
    let (bytes, ty) = (ll.target.vector_bits / 8, rows[0].words.ty);
    e.needs_fence = true;
    // For each misalignment, the word that goes to each aligned one; negative for an earlier one.
    let lanes = ty.count() as i32;
    let picks: Vec<i32> = (0..lanes).flat_map(|ahead| -ahead..lanes - ahead).collect();
    let data = Some(bytemuck::cast_slice(&picks));
    let table = ll.global("", Linkage::Internal, (bytes * ty.count(), bytes), data, true);
    // Gives `write` each row's aligned address, its picks, and the words that they pick from.
    let each_row = |write: &dyn Fn(Val<'l>, Val<'l>, [Val<'l>; 2])| {
        for (row, address) in with_addresses(rows) {
            let ahead = address.address_bits() & i64::from(bytes - 4);
            let picks = table.advance(ahead, lanes.into()).load_aligned(ty, bytes);
            write(
                address.advance(ll.index(0) - ahead, 1),
                picks,
                [row.earlier.load(ty), row.words],
            );
        }
    };
    let masked = |line, mask, words| vector_memory::write("masked.store", line, bytes, mask, words);
    ll.when(is_first, || {
        each_row(&|line, picks, [_, now]| masked(line, picks.ge(0), shifted(picks, [now; 2])));
    });
    ll.when(!is_first, || {
        each_row(&|line, picks, both| line.store_nontemporal(shifted(picks, both), bytes))
    });
    ll.when(is_last, || {
        each_row(&|line, picks, [_, now]| {
            masked(line.field(bytes), picks.lt(0), shifted(picks, [now; 2]))
        });
    });
    rows.iter().for_each(|row| row.earlier.store(row.words));
}

fn shifted<'l>(picks: Val<'l>, [earlier, now]: [Val<'l>; 2]) -> Val<'l> {
    let call = |name: &str, arguments: &[Val<'l>]| now.ll.intrinsic(name, &[], arguments, now.ty);
    if now.ty.count() == 16 {
        return call("x86.avx512.vpermi2var.d.512", &[now, picks, earlier]);
    }
    let [earlier, now] = [earlier, now].map(|words| call("x86.avx2.permd", &[words, picks]));
    now.unless(picks.lt(0), earlier)
}
