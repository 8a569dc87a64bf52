//! A run-time estimate of how many ops a parallel loop will run.
//!
//! Inner trip counts often depend on the iteration, as a tile's size does. So the index arithmetic
//! of the middle iteration is emitted ahead of the loop, where LLVM keeps only what the count
//! needs.

use super::Emitter;
use super::parallel::Grid;
use crate::analysis::effects;
use crate::codegen::llvm::{Ty, Val, Vals};
use crate::diagnostic::Result;
use crate::dialects::scalar::Elementwise;
use crate::dialects::{func, memref, scf};
use crate::ir::{Block, Op, Traits, Value};

/// The trips assumed for a loop whose bounds depend on data.
const UNKNOWN_TRIPS: f64 = 100.0;
const OPS_PER_CALL: f64 = 1000.0;
const OPS_PER_MATH_FUNCTION: f64 = 16.0;
const ELEMENTS_COPIED_PER_OP: f64 = 8.0;

/// The ops of `body` over all of `grid`, as an `f64`.
pub fn of_grid<'l>(e: &mut Emitter<'_, 'l>, grid: &Grid<'l>, body: Block) -> Result<Val<'l>> {
    let middle = grid.point(&grid.trips.iter().map(|&trips| (trips - 1) / 2).collect::<Vals>());
    let inductions = &e.ir.arguments(body)[..middle.len()];
    e.bind(inductions, &middle);
    let each = of_block(e, body)?;
    e.unbind(inductions);
    Ok(grid.trips.iter().fold(each, |all, trips| all * trips.signed(Ty::F64)))
}

fn of_block<'l>(e: &mut Emitter<'_, 'l>, block: Block) -> Result<Val<'l>> {
    let (ir, mut fixed, mut total) = (e.ir, 0.0, e.ll.float(Ty::F64, 0.0));
    for op in ir.ops(block) {
        let is_known = |e: &Emitter, values: &[Value]| values.iter().all(|&it| e.is_bound(it));
        let is_shape = |&value: &Value| !ir.ty(value).is_vector() && !ir.ty(value).is_float();
        if !ir.regions(op).is_empty() {
            total = total + of_regions(e, op)?;
        } else if let Some(copy) = ir.cast::<memref::Copy>(op)
            && let Some(&side) =
                ir.operands(copy).iter().find(|&&it| e.is_bound(it) && ir.ty(it).is_ranked())
        {
            total = total + e.memref(side).count().signed(Ty::F64) / ELEMENTS_COPIED_PER_OP;
        } else if ir.is::<func::Call>(op) || ir.is::<func::CallIndirect>(op) {
            fixed += OPS_PER_CALL;
        } else if Elementwise::of(ir, op).is_some_and(|row| row.approximate) {
            fixed += OPS_PER_MATH_FUNCTION;
        } else {
            fixed += 1.0;
            // A cast may fail, which only the iteration itself may find out.
            let is_safe = effects::is_speculatable(ir, op) && !ir.is::<memref::Cast>(op);
            let makes_shapes = !ir.results(op).is_empty() && ir.results(op).iter().all(is_shape);
            if is_safe && makes_shapes && is_known(e, ir.operands(op)) {
                e.op(op)?;
            }
        }
    }
    ir.ops(block).for_each(|op| e.unbind(ir.results(op)));
    Ok(total + fixed)
}

fn of_regions<'l>(e: &mut Emitter<'_, 'l>, op: Op) -> Result<Val<'l>> {
    let ir = e.ir;
    let bounds = (ir.cast::<scf::For>(op))
        .map(|it| [it.lower_bound(ir), it.upper_bound(ir), it.step(ir)].map(|bound| vec![bound]))
        .or_else(|| {
            let it = ir.cast::<scf::Parallel>(op)?;
            Some([it.lower_bound(ir), it.upper_bound(ir), it.step(ir)].map(|list| list.to_vec()))
        });
    if let Some(bounds) = bounds.filter(|all| all.iter().flatten().all(|&it| e.is_bound(it))) {
        return of_grid(e, &Grid::new(e, bounds.each_ref().map(Vec::as_slice)), ir.body(op));
    }
    let mut largest = e.ll.float(Ty::F64, 1.0);
    for &block in ir.regions(op).iter().flat_map(|&region| ir.blocks(region)) {
        largest = largest.at_least(of_block(e, block)?);
    }
    Ok(if ir.has(op, Traits::LOOP) { largest * UNKNOWN_TRIPS } else { largest })
}
