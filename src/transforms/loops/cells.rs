//! Keeps an element that every trip of a loop updates in a carried value instead.

use super::Counted;
use crate::analysis::dependence::ElementAccess;
use crate::analysis::reduction::Cell;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::memref;
use crate::dialects::scf::{self, Loop};
use crate::ir::{Block, Builder, Ir, Op, Value, Values};

/// Loads each of `cells` before the loop and stores it afterwards, if the loop has any trips.
pub fn carry_cells(ir: &mut Ir, target: Counted, cells: &[Cell]) -> Counted {
    if cells.is_empty() {
        return target;
    }
    let range = target.range(ir);
    if !range.is_at_least(ir, target.into(), 1) {
        let (has_trips, inits) = (range.has_trips(&mut ir.before(target)), target.inits(ir));
        scf::If::around(ir, target.into(), has_trips, |_| inits);
    }
    let place = |cell: &Cell| {
        let (memref, subscripts) = ElementAccess(cell.accesses[0]).place(ir);
        Place { memref, subscripts: subscripts.normalized(ir), is_affine: target.is_affine(ir) }
    };
    let places: Vec<Place> = cells.iter().map(place).collect();
    let inits: Values = places.iter().map(|place| place.load(&mut ir.before(target))).collect();
    let (first, body) = (ir.results(target).len(), target.body(ir));
    // One at a time: what a cell holds at the end may be a load of the next cell, or the result of
    // an inner loop that the next one replaces. Only as an operand does it follow that.
    let mut carrying = target.0;
    for (cell, init) in cells.iter().zip(inits) {
        carrying = carrying.with_more_iter_args(ir, &[init], |b, held| {
            [forward_stores(b, body, &cell.accesses, held[0])][..].into()
        });
    }
    let b = &mut ir.after(carrying);
    for (at, place) in places.iter().enumerate() {
        place.store(b, b.results(carrying)[first + at]);
    }
    Counted(carrying)
}

/// Removes the `accesses` in `block` to a cell that starts as `held`, and gives what it then holds.
fn forward_stores(ir: &mut Ir, block: Block, accesses: &[Op], mut held: Value) -> Value {
    let owner = |&op: &Op| ir.ancestor_in(block, op);
    let runs: Vec<_> =
        accesses.chunk_by(|a, b| owner(a) == owner(b)).map(|run| (owner(&run[0]), run)).collect();
    for (owner, run) in runs {
        let mut stores = run.iter().filter_map(|&op| ElementAccess(op).stored(ir));
        match (stores.next_back(), owner.and_then(|owner| ir.cast::<Loop>(owner))) {
            (Some(_), Some(inner)) => {
                let body = inner.body(ir);
                let next = |b: &mut Builder, held: &[Value]| {
                    [forward_stores(b, body, run, held[0])][..].into()
                };
                let carrying = inner.with_more_iter_args(ir, &[held], next);
                held = ir.results(carrying)[ir.results(carrying).len() - 1];
            }
            (Some(stored), None) => {
                held = stored;
                ir.erase(run[0]);
            }
            (None, _) => run.iter().for_each(|&load| ir.replace(load, &[held])),
        }
    }
    held
}

struct Place {
    memref: Value,
    subscripts: AppliedMap,
    is_affine: bool,
}

impl Place {
    fn suits_affine(&self, ir: &Ir) -> bool {
        self.is_affine && self.subscripts.verify(ir).is_ok()
    }

    fn load(&self, b: &mut Builder) -> Value {
        let AppliedMap { map, operands } = self.subscripts.clone();
        if self.suits_affine(b) {
            return affine::Load::build(b, self.memref, &operands, map).result(b);
        }
        let indices = self.subscripts.build_values(b);
        memref::Load::build(b, self.memref, &indices).result(b)
    }

    fn store(&self, b: &mut Builder, value: Value) {
        let AppliedMap { map, operands } = self.subscripts.clone();
        if self.suits_affine(b) {
            affine::Store::build(b, value, self.memref, &operands, map);
        } else {
            let indices = self.subscripts.build_values(b);
            memref::Store::build(b, value, self.memref, &indices);
        }
    }
}
