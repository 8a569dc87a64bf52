//! Keeps an element that every trip of a loop updates in a carried value instead.

use super::Counted;
use crate::analysis::dependence::ElementAccess;
use crate::analysis::reduction::Cell;
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::{memref, scf};
use crate::ir::{Builder, Ir, Point, Value, Values};

/// Loads each of `cells` before the loop and stores it afterwards, if the loop has any trips.
pub fn carry_cells(ir: &mut Ir, target: Counted, cells: &[Cell]) -> Counted {
    if cells.is_empty() {
        return target;
    }
    if !target.range(ir).is_at_least(ir, target.into(), 1) {
        skip_if_empty(ir, target);
    }
    let place = |cell: &Cell| {
        let (memref, subscripts) = ElementAccess(cell.accesses[0]).place(ir);
        Place { memref, subscripts: subscripts.normalized(ir), is_affine: target.is_affine(ir) }
    };
    let places: Vec<Place> = cells.iter().map(place).collect();
    let inits: Values = places.iter().map(|place| place.load(&mut ir.before(target))).collect();
    let first = ir.results(target).len();
    let carrying = target.with_more_iter_args(ir, &inits, |b, arguments| {
        cells.iter().zip(arguments).map(|(cell, &held)| forward_stores(b, cell, held)).collect()
    });
    let b = &mut ir.after(carrying);
    for (at, place) in places.iter().enumerate() {
        place.store(b, b.results(carrying)[first + at]);
    }
    Counted(carrying)
}

/// Removes the accesses of a cell that starts as `held`, and gives what it holds at the end.
fn forward_stores(ir: &mut Ir, cell: &Cell, mut held: Value) -> Value {
    for &op in &cell.accesses {
        match ElementAccess(op).stored(ir) {
            Some(stored) => held = stored,
            None => ir.replace_uses(ir.result(op), held),
        }
        ir.erase(op);
    }
    held
}

fn skip_if_empty(ir: &mut Ir, target: Counted) {
    let (range, inits) = (target.range(ir), target.inits(ir));
    let results = Values::from_slice(ir.results(target));
    let b = &mut ir.before(target);
    let start = range.start(b);
    let (has_trips, types) = (range.reaches(b, start), b.types(&results));
    let guard = scf::If::create(b, has_trips, &types, |_| results.clone(), |_| inits);
    let end = ir.terminator(guard.then_block(ir));
    for (inner, outer) in results.into_iter().zip(guard.results(ir)) {
        ir.replace_uses_if(inner, outer, |_, used| used.op != end);
    }
    ir.insert(target, Point::Before(end));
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
