//! A stencil reads the same rows at several small offsets, and most of those loads cross a cache
//! line. This reads the rows once, a little wider, and shuffles the others out of that.

use rustc_hash::FxHashMap;

use crate::analysis::bounds::{self, Bounds, Sum};
use crate::analysis::effects;
use crate::dialects::vector::{self, ExtractStridedSlice, Transfer, TransferRead, WHOLE, Window};
use crate::dialects::{affine, arith, ub};
use crate::ir::{AffineExpr, Builder, Ir, Mixed, Op, Type, Value};

/// With fewer reads than this, the shuffles would cost more than the loads that they save.
const FEWEST_READS: usize = 3;
/// How far the reads of one group may lie apart, in elements.
const WIDEST_SPAN: i64 = 8;

/// Reads of the same rows, in program order, each with its constant offset along them.
type Group = Vec<(TransferRead, i64)>;
/// What they share: the base, the indices but for that offset, the type and the mask.
type Key = (Value, Vec<Sum>, Type, Option<Value>);

/// Says whether it shared any in `root`.
pub fn share_loads(ir: &mut Ir, root: Op) -> bool {
    let regions = ir.descendants(root).flat_map(|op| ir.regions(op));
    let mut groups: Vec<Group> = vec![];
    for &block in regions.flat_map(|&region| ir.blocks(region)) {
        let mut open: FxHashMap<Key, usize> = FxHashMap::default();
        for op in ir.ops(block) {
            if let Some((key, read)) = place(ir, op) {
                let at = *open.entry(key).or_insert(groups.len());
                groups.resize(groups.len().max(at + 1), vec![]);
                groups[at].push(read);
            } else if !ir.regions(op).is_empty()
                || effects::own_effects(ir, op).any(|effect| effect.changes_memory())
            {
                open.clear();
            }
        }
    }
    let shared = groups.iter().filter(|group| group.len() >= FEWEST_READS);
    shared.filter_map(|group| share(&mut ir.before(group[0].0), group)).count() > 0
}

fn place(ir: &Ir, op: Op) -> Option<(Key, (TransferRead, i64))> {
    let read = ir.cast::<TransferRead>(op).filter(|_| vector::masking(ir, op).is_none())?;
    let window = Transfer(op).window(ir);
    let is_plain = window.map.is_minor_identity()
        && window.is_lanewise(ir)
        && !window.in_bounds.contains(&false)
        && !window.ty.is_scalable()
        // Bytes shift across a register too slowly.
        && window.ty.element().bits().is_none_or(|bits| bits > 8)
        && window.ty.shape().last() > Some(&WIDEST_SPAN)
        && (window.mask.is_none() || ir.defined_by::<ub::Poison>(read.padding(ir)).is_some());
    is_plain.then_some(())?;
    let mut indices: Vec<Sum> =
        window.indices.iter().map(|&index| bounds::sum(ir, index)).collect();
    let offset = i32::try_from(std::mem::take(&mut indices.last_mut()?.constant)).ok()?;
    Some(((window.base, indices, window.ty, window.mask), (read, offset.into())))
}

fn share(b: &mut Builder, group: &Group) -> Option<()> {
    let (first, first_offset) = group[0];
    let offsets = || group.iter().map(|read| read.1);
    let (least, most) = (offsets().min()?, offsets().max()?);
    let (narrow, span) = (Transfer(first.0).window(b), most - least);
    // Under a mask, an element between two reads need not exist.
    let has_gaps = || (least..most).any(|offset| offsets().all(|other| other != offset));
    (span <= WIDEST_SPAN && !(narrow.mask.is_some() && has_gaps())).then_some(())?;
    let (mut shape, last) = (narrow.ty.shape().to_vec(), narrow.ty.rank() - 1);
    shape[last] += span;
    let mut wide = Window { ty: Type::vector(&shape, narrow.ty.element()), ..narrow.clone() };
    if let Some(mask) = narrow.mask {
        let mut bounds = vector::mask_bounds(b, mask)?;
        bounds[last] = widened(b, first.0, bounds[last], [shape[last] - span, span]);
        wide.mask = Some(vector::create_mask(b, &bounds, wide.mask_type()));
    }
    let column = wide.indices.last_mut()?;
    let start = affine::add(b, (*column).into(), (least - first_offset).into());
    *column = arith::value_of(b, start);
    let padding = first.padding(b);
    let rows = wide.read(b, padding).vector(b);
    for &(read, offset) in group.iter().rev() {
        let mut starts = vec![0; shape.len()];
        starts[last] = offset - least;
        let (sizes, strides) = (narrow.ty.shape().to_vec(), vec![1; shape.len()]);
        let part = ExtractStridedSlice::build(&mut b.before(read), rows, starts, sizes, strides);
        b.replace_with(read, part);
    }
    b.remark(first, || format!("{} overlapping loads share one", group.len()));
    Some(())
}

/// A mask's `bound` on `lanes` lanes, with `span` more lanes on unless none is.
fn widened(b: &mut Builder, place: Op, mut bound: Mixed, [lanes, span]: [i64; 2]) -> Mixed {
    if bound == WHOLE {
        return WHOLE;
    }
    let (known, sum, count) = (Bounds::at(b, place), bounds::sum(b, bound), AffineExpr::Dim(0));
    let (is_any_on, may_overflow) = (
        known.at_most(&1.into(), &sum),
        known.upper(&sum).is_none_or(|most| most > i32::MAX.into()),
    );
    if may_overflow {
        bound = affine::min(b, &[count.clone(), lanes.into()], &[bound]);
    }
    let counts = [count.clone() + span, count * (span + 1)];
    affine::min(b, &counts[..if is_any_on { 1 } else { 2 }], &[bound])
}
