//! Private copies of a histogram. An update has to wait for the last one of the same element, and
//! neighbouring data often picks the same. With several copies, neighbouring trips take turns.

use super::loops::{Counted, unroll};
use super::overlap;
use super::structured::form::Form;
use crate::analysis::dependence::ElementAccess;
use crate::analysis::effects;
use crate::analysis::recurrence::{self, Update};
use crate::diagnostic::Result;
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::Loop;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{affine, arith, linalg, memref};
use crate::ir::{AffineMap, Dense, Ir, Mixeds, Op, Traits, Value, Values};
use crate::target::CACHE_LINE_BYTES;

const MOST_COPIES: usize = 64;
/// The other flags of an update promise nothing of the bins that it never reaches.
const KEPT_FLAGS: arith::FastMath = arith::FastMath::REASSOC.union(arith::FastMath::CONTRACT);

/// Gives the buffer that the loop `op` updates `copies` copies, and returns the unrolled loop.
pub fn privatize(ir: &mut Ir, op: Op, copies: usize) -> Result<Op> {
    let op = Op::from(Counted::normalize(ir, op)?);
    if !(2..=MOST_COPIES).contains(&copies) {
        return Err(ir.error(op, format!("takes from 2 to {MOST_COPIES} copies")));
    }
    let Some(&first) = recurrence::updates(ir, op).first() else {
        let error = ir.error(op, "the loop updates no element that its data picks");
        return Err(error.help("a float sum needs `fastmath<reassoc>`"));
    };
    let (bins, def) = (first.store.place(ir).0, ir.def(first.step));
    let is_private = |&outer: &Op| ir.is::<Loop>(outer) && only_updates(ir, outer, bins, first);
    let nest = ir.ancestry(op).take_while(is_private).last();
    let is_shared = ir.ancestry(op).any(|outer| ir.has(outer, Traits::PARALLEL));
    let Some(nest) = nest.filter(|_| !is_shared) else {
        return Err(
            ir.error(first.store, "something else uses the updated buffer while the loop runs")
        );
    };
    let others =
        effects::effects(ir, nest).filter_map(|effect| effect.buffer).filter(|&it| it != bins);
    let pairs: Vec<(Value, Value)> = others.map(|other| (bins, other)).collect();
    overlap::run_when_apart(ir, nest, &pairs)?;

    let (bins, flags) = (first.store.place(ir).0, arith::fastmath(ir, first.step) & KEPT_FLAGS);
    let (combiner, element) =
        (Combiner::of(def).expect("an update combines"), ir.ty(bins).element());
    let b = &mut ir.before(nest);
    let sizes: Mixeds = [(copies as i64).into()].into_iter().chain(shaped::dims(b, bins)).collect();
    // One more cache line keeps the same bin of two copies out of one cache set.
    let (mut padded, last) = (sizes.clone(), sizes.len() - 1);
    let line = CACHE_LINE_BYTES / Dense::element_bytes(b.ty(bins)) as i64;
    padded[last] = affine::add(b, sizes[last], line.into());
    let private = memref::alloc(b, &padded, element);
    let identity = arith::splat(b, combiner.identity_under(element, flags), element);
    linalg::fill(b, identity, private);

    let b = &mut ir.after(nest);
    let used = shaped::extract_slice(b, private, &Slice::leading(&sizes));
    let maps = [AffineMap::identity(sizes.len()), AffineMap::of_dims(sizes.len(), 1..sizes.len())];
    let [all, each] = maps;
    Form::writing(vec![(used, all)], (bins, each))
        .build(b, |b, both| [combiner.combine_under(b, both[1], both[0], flags)][..].into());
    memref::Dealloc::build(b, private);

    let (before, after) = (ir.previous(nest), ir.next(nest));
    let unrolled = unroll(ir, op, copies)?;
    let between = std::iter::successors(before, |&op| ir.next(op))
        .skip(1)
        .take_while(|&op| Some(op) != after);
    let accesses = between.flat_map(|top| ir.find::<ElementAccess>(top));
    let updates =
        accesses.filter(|it| it.place(ir).0 == bins).filter_map(|it| Update::ending_in(ir, it));
    for (turn, update) in updates.collect::<Vec<_>>().into_iter().enumerate() {
        redirect(ir, update, private, turn % copies);
    }
    Ok(unrolled.main)
}

/// Whether all that `nest` does to `bins` is updates like `model`.
fn only_updates(ir: &Ir, nest: Op, bins: Value, model: Update) -> bool {
    let updates =
        ir.find::<ElementAccess>(nest).into_iter().filter_map(|it| Update::ending_in(ir, it));
    let alike =
        updates.filter(|it| it.store.place(ir).0 == bins && ir.def(it.step) == ir.def(model.step));
    let own: Vec<Op> = alike.flat_map(|update| [update.load.0, update.store.0]).collect();
    let is_other = |buffer| {
        effects::root_buffer(ir, buffer) != effects::root_buffer(ir, bins)
            && !ir.is_defined_in(buffer, nest)
    };
    !ir.is_defined_in(bins, nest)
        && effects::effects(ir, nest)
            .all(|it| own.contains(&it.op) || it.buffer.is_some_and(is_other))
}

fn redirect(ir: &mut Ir, update: Update, private: Value, copy: usize) {
    arith::set_overflow(ir, update.step, arith::Overflow::empty());
    arith::set_fastmath(ir, update.step, arith::fastmath(ir, update.step) & KEPT_FLAGS);
    let b = &mut ir.before(update.load);
    let subscripts = update.load.place(b).1.build_values(b);
    let indices: Values = [arith::index(b, copy as i64)].into_iter().chain(subscripts).collect();
    let load = memref::Load::build(b, private, &indices);
    ir.replace_with(update.load, load);
    let next = ir.result(update.step);
    let store = memref::Store::build(&mut ir.before(update.store), next, private, &indices);
    ir.replace_with(update.store, store);
}
