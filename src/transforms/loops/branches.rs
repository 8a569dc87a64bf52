//! If-conversion of scalar code: both sides of a branch run, and selects pick what it gives and stores.

use super::place::Place;
use crate::analysis::dependence::ElementAccess;
use crate::analysis::effects;
use crate::dialects::{arith, scf};
use crate::ir::{Block, Ir, Op, Point, Value, Values};

/// Converts each `scf.if` in `root` that allows it, inner ones first. Says whether there was one.
pub fn to_selects(ir: &mut Ir, root: Op) -> bool {
    let branches = ir.find::<scf::If>(root).into_iter().rev();
    branches.filter_map(|branch| convert(ir, branch)).count() > 0
}

fn convert(ir: &mut Ir, branch: scf::If) -> Option<()> {
    let blocks = [Some(branch.then_block(ir)), branch.else_block(ir)];
    let store_of = |block: Option<Block>| block.map_or(Some(None), |it| only_store(ir, branch, it));
    let stores = [store_of(blocks[0])?, store_of(blocks[1])?];
    let element = |access: ElementAccess| {
        let place = Place::of(ir, access, true);
        (place.memref, place.sums(ir))
    };
    let model = stores[0].or(stores[1]);
    if let Some(model) = model {
        // A side that stores nothing writes the old value back, which is harmless only if this trip
        // has stored there anyway.
        let earlier = std::iter::successors(ir.previous(branch), |&op| ir.previous(op));
        let mut earlier = earlier.filter_map(|op| ir.cast::<ElementAccess>(op));
        match stores {
            [Some(one), Some(other)] => element(one) == element(other),
            _ => earlier.any(|it| it.stored(ir).is_some() && element(it) == element(model)),
        }
        .then_some(())?;
    }
    ir.results(branch).iter().all(|&result| ir.ty(result).is_scalar()).then_some(())?;

    let point = Point::Before(branch.0);
    let yielded = blocks.map(|it| it.map_or(Values::new(), |it| ir.inline_block(it, &[], point)));
    let (condition, b) = (branch.condition(ir), &mut ir.before(branch));
    if let Some(model) = model {
        let place = Place::of(b, model, true);
        let sides =
            stores.map(|it| it.and_then(|it| it.stored(b)).unwrap_or_else(|| place.load(b)));
        let picked = arith::Select::build(b, condition, sides[0], sides[1]).result(b);
        let store = place.store(b, picked);
        stores.into_iter().flatten().for_each(|old| b.replace_with(old, store));
    }
    let pick =
        |(&yes, &no): (&Value, &Value)| arith::Select::build(b, condition, yes, no).result(b);
    let results: Values = yielded[0].iter().zip(&yielded[1]).map(pick).collect();
    ir.replace(branch, &results);
    Some(())
}

/// The store that `block` ends in, if any. `None` unless all its other ops may run in any case.
fn only_store(ir: &Ir, branch: scf::If, block: Block) -> Option<Option<ElementAccess>> {
    let mut ops = ir.body_ops(block);
    let store =
        ops.pop_if(|op| ir.cast::<ElementAccess>(*op).is_some_and(|it| it.stored(ir).is_some()));
    let is_harmless = |&op: &Op| match ir.cast::<ElementAccess>(op) {
        Some(load) => load.stored(ir).is_none() && may_load_anyway(ir, branch, load),
        None => ir.regions(op).is_empty() && effects::is_speculatable(ir, op),
    };
    ops.iter().all(is_harmless).then_some(store.map(ElementAccess))
}

/// Whether `load` may run even where the condition of `branch` does not hold.
fn may_load_anyway(ir: &Ir, branch: scf::If, load: ElementAccess) -> bool {
    let place = Place::of(ir, load, true);
    !ir.is_defined_in(place.memref, branch)
        && effects::is_accessible(ir, branch.0, place.memref, &place.sums(ir))
}
