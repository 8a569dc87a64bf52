//! Carries a tile through a loop, where each trip takes it out of a tensor and puts it back.

use super::invariant::is_invariant;
use crate::analysis::bounds::same_slice;
use crate::dialects::scf::Loop;
use crate::dialects::shaped::{Dim, Slice};
use crate::dialects::tensor::{ExtractSlice, InsertSlice};
use crate::ir::{Ir, Op, Point, Use};
use crate::transforms::loops::Counted;

/// Carries all tiles that can be. Says whether there were any.
pub(super) fn carry_tiles(ir: &mut Ir, mut at: Loop) -> bool {
    let mut changed = false;
    while let Some(counted) = Counted::already(ir, at.0)
        && let Some((position, extract, insert)) =
            (0..at.inits(ir).len()).find_map(|position| pair(ir, at, position))
    {
        // Where the loop has no trips, the tile may be out of bounds.
        counted.run_only_with_trips(ir);
        let (whole, last) = (at.inits(ir)[position], insert.source(ir));
        let (tile, carried) = (ir.result(extract), insert.dest(ir));
        ir.insert(extract, Point::Before(at.0));
        ir.set_operand(Use { op: extract.0, index: 0 }, whole);
        ir.replace_uses(ir.result(insert), carried);
        at = at.with_more_iter_args(ir, &[tile], |b, current| {
            let owner = b.block_owner(b.home(current[0]).expect("an argument has a block"));
            let is_inside = |ir: &Ir, used: Use| Some(used.op) != owner && !ir.is_erased(used.op);
            b.replace_uses_if(tile, current[0], is_inside);
            [if last == tile { current[0] } else { last }][..].into()
        });
        let (whole, last) = (ir.results(at)[position], ir.results(at)[at.inits(ir).len() - 1]);
        ir.replace_uses(whole, ir.result(insert));
        ir.insert(insert, ir.point_after(at.0));
        ir.set_operand(Use { op: insert.0, index: 0 }, last);
        ir.set_operand(Use { op: insert.0, index: 1 }, whole);
        changed = true;
    }
    changed
}

/// The two ops, if they are all that touches the elements of the tensor carried at `position`.
fn pair(ir: &Ir, at: Loop, position: usize) -> Option<(usize, ExtractSlice, InsertSlice)> {
    let (whole, next) = (at.iter_args(ir)[position], at.yielded(ir)[position]);
    let insert = ir.defined_by::<InsertSlice>(next).filter(|it| it.dest(ir) == whole)?;
    let others: Vec<Op> =
        ir.users(whole).filter(|&op| op != insert.0 && !ir.is::<Dim>(op)).collect();
    let &[extract] = &others[..] else { return None };
    let extract = ir.cast::<ExtractSlice>(extract)?;
    let is_fixed = |op: Op, skipped: usize| {
        ir.block_of(op) == Some(at.body(ir))
            && ir.operands(op)[skipped..].iter().all(|&value| is_invariant(ir, at, value))
    };
    let is_pair = is_fixed(extract.0, 1)
        && is_fixed(insert.0, 2)
        && ir.uses(next).len() == 1
        && insert.source(ir) != whole
        && ir.ty(insert.source(ir)) == ir.ty(ir.result(extract))
        && same_slice(ir, &Slice::of(ir, extract), &Slice::of(ir, insert));
    is_pair.then_some((position, extract, insert))
}
