//! A stencil loads the same row at several small offsets, and most of those loads cross a cache
//! line. This keeps just enough of them to cover the row, and shuffles the others out of those.

use std::collections::BTreeMap;

use crate::analysis::bounds::{self, Sum};
use crate::analysis::effects::{self};
use crate::dialects::{affine, arith, vector};
use crate::ir::{Ir, Op, Type, Value};

/// The loads of one row, in program order, each with its constant offset along the row.
type Row = Vec<(vector::Load, i64)>;
/// What the loads of one row share: the base, the indices but for that offset, and the width.
type RowKey = (Value, Vec<Sum>, i64);

pub fn share_overlapping_loads(ir: &mut Ir) {
    let regions = ir.descendants(ir.root()).flat_map(|op| ir.regions(op));
    let mut finished: Vec<Row> = vec![];
    for &block in regions.flat_map(|&region| ir.blocks(region)) {
        let mut open: BTreeMap<RowKey, Row> = BTreeMap::new();
        for op in ir.ops(block) {
            if let Some((key, load)) = place(ir, op) {
                open.entry(key).or_default().push(load);
            } else if !ir.regions(op).is_empty()
                || effects::own_effects(ir, op).any(|effect| effect.changes_memory())
            {
                finished.extend(std::mem::take(&mut open).into_values());
            }
        }
        finished.extend(open.into_values());
    }
    finished.iter().filter(|row| row.len() > 2).for_each(|row| share(ir, row));
}

/// The row and the width of a load of a 1-D vector, and its offset.
fn place(ir: &Ir, op: Op) -> Option<(RowKey, (vector::Load, i64))> {
    let load = ir.cast::<vector::Load>(op)?;
    let (ty, base) = (ir.ty(load.result(ir)), load.base(ir));
    let &[width] = ty.shape() else { return None };
    (!ty.is_scalable() && ir.ty(base).element() == ty.element() && ty.element() != Type::I1)
        .then_some(())?;
    let mut indices: Vec<Sum> =
        load.indices(ir).iter().map(|&index| bounds::sum(ir, index)).collect();
    let offset = std::mem::take(&mut indices.last_mut()?.constant);
    i32::try_from(offset).is_ok().then_some(((base, indices, width), (load, offset)))
}

fn share(ir: &mut Ir, row: &Row) {
    let (first, first_offset) = row[0];
    let ty = ir.ty(first.result(ir));
    let width = ty.shape()[0];
    let mut offsets: Vec<i64> = row.iter().map(|load| load.1).collect();
    offsets.sort_unstable();
    offsets.dedup();
    // One is kept if the next would leave a gap after the last that was kept.
    let mut kept = vec![offsets[0]];
    for (at, &offset) in offsets.iter().enumerate().skip(1) {
        if offsets.get(at + 1).is_none_or(|next| next - kept[kept.len() - 1] > width) {
            kept.push(offset);
        }
    }
    if kept.len() == offsets.len() {
        return;
    }
    let (base, mut indices) = (first.base(ir), first.indices(ir));
    let Some(start) = indices.pop() else { return };
    let b = &mut ir.before(first);
    let load_at = |&offset: &i64| {
        let index = affine::add(b, start.into(), (offset - first_offset).into());
        let indices = [&indices[..], &[arith::value_of(b, index)]].concat();
        vector::Load::build(b, base, &indices, ty).result(b)
    };
    let registers: Vec<Value> = kept.iter().map(load_at).collect();
    for &(load, offset) in row {
        let value = kept.binary_search(&offset).map(|at| registers[at]).unwrap_or_else(|after| {
            let (low, high) = (kept[after - 1], kept[after]);
            let pick = |element: i64| {
                if element < low + width { element - low } else { width + element - high }
            };
            let picks: Vec<i64> = (offset..offset + width).map(pick).collect();
            let b = &mut ir.before(load);
            vector::Shuffle::build(b, registers[after - 1], registers[after], &picks).vector(b)
        });
        ir.replace(load, &[value]);
    }
}
