//! Keeps an element that every trip of a loop updates in a carried value instead.

use super::place::Place;
use super::{Counted, is_if};
use crate::analysis::dependence::ElementAccess;
use crate::analysis::reduction::Cell;
use crate::dialects::scf::Loop;
use crate::ir::{Block, Builder, Ir, Op, OpSpec, Point, Value, Values};

/// Loads each of `cells` before the loop and stores it afterwards, if the loop has any trips.
pub fn carry_cells(ir: &mut Ir, target: Counted, cells: &[Cell]) -> Counted {
    if cells.is_empty() {
        return target;
    }
    target.run_only_with_trips(ir);
    let place = |cell: &Cell| Place::of(ir, ElementAccess(cell.accesses[0]), target.is_affine(ir));
    let places: Vec<Place> = cells.iter().map(place).collect();
    let inits: Values = places.iter().map(|place| place.load(&mut ir.before(target))).collect();
    let (first, body) = (ir.results(target).len(), target.body(ir));
    // One at a time: what a cell holds at the end may be a load of the next cell, or the result of
    // an inner loop that the next one replaces. Only as an operand does it follow that.
    let mut carrying = target.0;
    for (cell, init) in cells.iter().zip(inits) {
        carrying = carrying.with_more_iter_args(ir, &[init], |b, held| {
            [forward_stores(b, body, &cell.accesses, held[0], true)][..].into()
        });
    }
    let b = &mut ir.after(carrying);
    for (at, place) in places.iter().enumerate() {
        place.store(b, b.results(carrying)[first + at]);
    }
    Counted(carrying)
}

/// `accesses`, grouped by the op of `block` that they are or lie in.
fn runs<'a>(ir: &Ir, block: Block, accesses: &'a [Op]) -> Vec<(Op, &'a [Op])> {
    let owner = |&op: &Op| ir.ancestor_in(block, op);
    let runs = accesses.chunk_by(|a, b| owner(a) == owner(b));
    runs.filter_map(|run| Some((owner(&run[0])?, run))).collect()
}

fn blocks_of(ir: &Ir, op: Op) -> Vec<Block> {
    ir.regions(op).iter().filter_map(|&region| ir.entry(region)).collect()
}

/// Whether what the cell holds before `runs` may be read, given whether it may be after them.
fn is_read(ir: &Ir, all: &[(Op, &[Op])], is_read_after: bool) -> bool {
    let decides = |&(owner, run): &(Op, &[Op])| {
        if owner == run[0] {
            return Some(ElementAccess(owner).stored(ir).is_none());
        }
        let reads = |block| is_read(ir, &runs(ir, block, run), false);
        blocks_of(ir, owner).into_iter().any(reads).then_some(true)
    };
    all.iter().find_map(decides).unwrap_or(is_read_after)
}

/// Removes the `accesses` in `block` to a cell that starts as `held`, and gives what it then holds
/// if that `is_wanted`. Only `for` loops and `if`s may stand around them.
pub(super) fn forward_stores(
    ir: &mut Ir,
    block: Block,
    accesses: &[Op],
    mut held: Value,
    is_wanted: bool,
) -> Value {
    let all = runs(ir, block, accesses);
    for (at, &(owner, run)) in all.iter().enumerate() {
        let Some(stored) = run.iter().rev().find_map(|&op| ElementAccess(op).stored(ir)) else {
            run.iter().for_each(|&load| ir.replace(load, &[held]));
            continue;
        };
        if owner == run[0] {
            held = stored;
            ir.erase(owner);
            continue;
        }
        let (blocks, is_branch) = (blocks_of(ir, owner), is_if(ir, owner));
        let inside: Vec<Vec<Op>> = (blocks.iter())
            .map(|&block| runs(ir, block, run).iter().flat_map(|it| it.1).copied().collect())
            .collect();
        let is_carried = is_read(ir, &all[at + 1..], is_wanted)
            || !is_branch && is_read(ir, &all[at..=at], false);
        if is_carried && !is_branch {
            let next = |b: &mut Builder, held: &[Value]| {
                [forward_stores(b, blocks[0], run, held[0], true)][..].into()
            };
            let carrying = Loop(owner).with_more_iter_args(ir, &[held], next);
            held = ir.results(carrying)[ir.results(carrying).len() - 1];
            continue;
        }
        let sides = blocks.iter().zip(&inside);
        let ends: Vec<Value> =
            sides.map(|(&block, own)| forward_stores(ir, block, own, held, is_carried)).collect();
        if is_carried {
            held = with_more_result(ir, owner, [ends[0], ends.get(1).copied().unwrap_or(held)]);
        }
    }
    held
}

/// Replaces an `if` by one whose branches also give `values`, and returns that result.
fn with_more_result(ir: &mut Ir, old: Op, values: [Value; 2]) -> Value {
    let types = ir.types(&[ir.results(old), &values[..1]].concat());
    let (spec, end) = (ir.spec(old).results(&types), ir.def(ir.terminator(ir.body(old))));
    let new = ir.before(old).op(spec);
    for (side, value) in values.into_iter().enumerate() {
        let region = ir.regions(new)[side];
        ir.move_blocks(ir.regions(old)[side], region);
        let block = ir.entry(region).unwrap_or_else(|| {
            let block = ir.add_block(region, &[]);
            ir.at(Point::End(block)).op(OpSpec::new(end));
            block
        });
        let end = ir.terminator(block);
        ir.set_operands(end, &[ir.operands(end), &[value]].concat());
    }
    let mut results = Values::from_slice(ir.results(new));
    let added = results.pop().expect("a result was added");
    ir.forward(old, &[new]);
    ir.replace(old, &results);
    added
}
