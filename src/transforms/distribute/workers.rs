//! Who each id is: a worker that the caller names, or an iteration of an `scf.forall`.

use rustc_hash::FxHashSet;

use super::share::{self, Counts, Share, part_type, share_of};
use super::slicer::{Redirect, Slicer, share_start};
use super::{Distributed, Sink, replace_and_prune};
use crate::analysis::{bounds, effects};
use crate::diagnostic::Result;
use crate::dialects::shaped::{self, Slice};
use crate::dialects::tensor::{self, ParallelInsertSlice};
use crate::dialects::vector::{self, Mask, Transfer, Window, extents};
use crate::dialects::{affine, arith, scf, ub};
use crate::ir::{AffineExpr, Builder, Ir, Mixeds, Op, Point, Use, Value, Values};
use crate::transforms::overlap;

/// What is being distributed.
pub(super) struct Whole {
    pub op: Op,
    pub value: Value,
    pub counts: Counts,
}

/// The ids of a sink's dims are those of the value's, in the order that transposes leave them in.
fn sink_share(sink: &Sink, ids: &[Value], whole: &Whole) -> Share {
    let own = share_of(&whole.counts, ids);
    sink.dims.iter().map(|&dim| own[dim]).collect()
}

/// Turns the code into the share of the worker with `ids`.
pub(super) fn given(
    ir: &mut Ir,
    whole: &Whole,
    sinks: &[Sink],
    ids: &[Value],
) -> Result<Distributed> {
    let Some(first) = sinks.first() else { return insert_part(ir, whole, ids) };
    let (mut slicer, mut writes) = (Slicer::new(first.anchor), vec![]);
    for sink in sinks {
        check_available(ir, ids, sink.anchor)?;
        let share = sink_share(sink, ids, whole);
        slicer.origin = sink.anchor;
        writes.extend(slicer.copy(&mut ir.before(sink.anchor), sink.anchor, &share));
    }
    for sink in sinks {
        check_independent(ir, sinks, sink, &sink_share(sink, ids, whole), &slicer)?;
    }
    let op = small_op(whole, &slicer).unwrap_or(whole.op);
    sinks.iter().zip(writes).for_each(|(sink, write)| replace_and_prune(ir, sink.anchor, write));
    Ok(Distributed { op, loops: vec![] })
}

/// With no write to split, the part goes back into the whole vector.
fn insert_part(ir: &mut Ir, whole: &Whole, ids: &[Value]) -> Result<Distributed> {
    let next = ir.next(whole.op).unwrap_or(whole.op);
    check_available(ir, ids, next)?;
    let (uses, share) = (ir.uses(whole.value).to_vec(), share_of(&whole.counts, ids));
    let b = &mut ir.after(whole.op);
    let part = Slicer::new(next).part(b, whole.value, &share);
    let rejoined = share::insert(b, part, whole.value, &share);
    uses.into_iter().for_each(|used| ir.set_operand(used, rejoined));
    Ok(Distributed { op: ir.defining_op(part).unwrap_or(whole.op), loops: vec![] })
}

fn small_op(whole: &Whole, slicer: &Slicer) -> Option<Op> {
    slicer.copies.iter().find(|copied| copied.0 == whole.op).map(|copied| copied.2)
}

fn check_available(ir: &Ir, ids: &[Value], op: Op) -> Result<()> {
    match ids.iter().all(|&id| ir.is_available(id, op)) {
        true => Ok(()),
        false => Err(ir.error(op, "the ids are not yet defined here, where they are needed")),
    }
}

/// Refuses if one id needs, for any of `sinks`, elements that `sink` writes for other ids.
fn check_independent(
    ir: &Ir,
    sinks: &[Sink],
    sink: &Sink,
    share: &Share,
    slicer: &Slicer,
) -> Result<()> {
    let written = Transfer(sink.write.0).window(ir);
    let mut pending: Vec<Value> = sinks.iter().map(|sink| sink.write.value_to_store(ir)).collect();
    let mut seen = FxHashSet::default();
    while let Some(value) = pending.pop() {
        let Some(op) = ir.defining_op(value).filter(|&op| seen.insert(op)) else { continue };
        pending.extend(ir.needs(op));
        for read in effects::effects(ir, op).filter(|effect| !effect.changes_memory()) {
            let mut shares = slicer.copies.iter().filter(|copied| copied.0 == op).peekable();
            let is_private = shares.peek().is_some()
                && shares.all(|copied| stays_in_own_block(ir, read.op, &copied.1, &written, share));
            if !is_private && read.buffer.is_some_and(|buffer| same_root(ir, buffer, written.base))
            {
                let error = ir.error(sink.write, "one id would write elements that another reads");
                return Err(error
                    .at(ir.span(read.op), "read here")
                    .help("without ids, the read is done first"));
            }
        }
    }
    Ok(())
}

fn same_root(ir: &Ir, first: Value, second: Value) -> bool {
    effects::root_buffer(ir, first) == effects::root_buffer(ir, second)
}

/// Whether `share` of `read` has no element that another id's share of `written` has.
fn stays_in_own_block(ir: &Ir, read: Op, share: &Share, written: &Window, own: &Share) -> bool {
    let Some(read) = ir.cast::<Transfer>(read).map(|transfer| transfer.window(ir)) else {
        return false;
    };
    let cut_along = |window: &Window, share: &Share, dim| {
        let at = window.map.position_of(dim)?;
        Some((share[at]?, extents(window.ty)[at]))
    };
    overlap::same_view(ir, read.base, written.base)
        && (0..written.indices.len()).all(|dim| {
            cut_along(written, own, dim).is_none_or(|cut| {
                cut_along(&read, share, dim) == Some(cut)
                    && bounds::equal(ir, read.indices[dim], written.indices[dim])
            })
        })
}

/// Runs every id in an `scf.forall` in place of each write.
pub(super) fn in_forall(ir: &mut Ir, whole: &Whole, mut sinks: Vec<Sink>) -> Result<Distributed> {
    if sinks.is_empty() {
        sinks.push(through_tensor(ir, whole));
    }
    let (mut op, mut loops) = (None, vec![]);
    for sink in &sinks {
        let (forall, copies) = build_forall(ir, whole, sink);
        op = op.or(copies.iter().find(|copied| copied.0 == whole.op).map(|copied| copied.1));
        let originals: Vec<Op> = copies.iter().map(|copied| copied.0).collect();
        take_place(ir, forall, sink, &originals)?;
        loops.push(forall);
    }
    Ok(Distributed { op: op.unwrap_or(whole.op), loops })
}

/// Passes a value that is not written anywhere through a tensor, in which its parts can meet.
fn through_tensor(ir: &mut Ir, whole: &Whole) -> Sink {
    let (uses, ty): (Vec<Use>, _) = (ir.uses(whole.value).to_vec(), ir.ty(whole.value));
    let b = &mut ir.after(whole.op);
    let sizes: Mixeds = extents(ty).iter().map(|extent| extent.lanes(b)).collect();
    let (empty, zero) = (tensor::empty(b, &sizes, ty.element()), arith::index(b, 0));
    let window = Window::minor(empty, &vec![zero; ty.rank()], ty);
    let (write, padding) = (window.write(b, whole.value), ub::poison(b, ty.element()));
    let read = Window { base: b.result(write), ..window }.read(b, padding).vector(b);
    uses.into_iter().for_each(|used| ir.set_operand(used, read));
    Sink { write, anchor: write.0, dims: (0..ty.rank()).collect() }
}

/// The loop that does `sink`'s write, before it, and each op that was copied with its copy.
fn build_forall(ir: &mut Ir, whole: &Whole, sink: &Sink) -> (Op, Vec<(Op, Op)>) {
    let window = Transfer(sink.write.0).window(ir);
    let is_masked = window.mask.is_some() || ir.is::<Mask>(sink.anchor);
    let counts: Mixeds =
        whole.counts.iter().filter(|&&count| count > 1).map(|&count| count.into()).collect();
    let [lower, steps] = [0, 1].map(|each| Mixeds::from_elem(each.into(), counts.len()));
    let outputs = Some(window.base).filter(|&base| ir.ty(base).is_tensor());
    let mut copies = vec![];
    let body = |b: &mut Builder, ids: &[Value], shared: &[Value], writes: Point| {
        let share = sink_share(sink, ids, whole);
        // A read of what other ids write stays whole, before the loop.
        let is_race_free = |ir: &Ir, read: Op, own: &Share| {
            let mut buffers = effects::own_effects(ir, read).filter_map(|effect| effect.buffer);
            !buffers.any(|buffer| same_root(ir, buffer, window.base))
                || stays_in_own_block(ir, read, own, &window, &share)
        };
        let mut slicer = Slicer::new(sink.anchor);
        slicer.may_split_read = &is_race_free;
        let block = shared.first().map(|&tensor| {
            let (slice, indices) = own_block(b, &window, &share, is_masked);
            let base = shaped::extract_slice(b, tensor, &slice);
            slicer.redirect =
                Some(Redirect { from: (window.clone(), share.clone()), base, indices });
            (tensor, slice)
        });
        let write = slicer.copy(b, sink.anchor, &share);
        if let (Some((tensor, slice)), Some(write)) = (block, write) {
            let spec = slice.spec(ParallelInsertSlice::DEF, &[b.result(write), tensor]);
            b.moved_to(writes).op(spec);
        }
        copies.extend(slicer.copies.iter().map(|copied| (copied.0, copied.2)));
    };
    let forall = scf::Forall::create(
        &mut ir.before(sink.anchor),
        &lower,
        &counts,
        &steps,
        outputs.as_slice(),
        body,
    );
    (forall.0, copies)
}

/// The slice of a tensor that `share` of `window` can write, and the window's indices within it.
/// Unless every lane is known to lie in the tensor, the slice is cut to fit, perhaps to nothing.
fn own_block(b: &mut Builder, window: &Window, share: &Share, is_masked: bool) -> (Slice, Values) {
    let part = extents(part_type(window.ty, share));
    let is_padded = share::real_lanes(b, window.ty, share).is_some();
    let may_overhang = is_masked || is_padded || window.in_bounds.contains(&false);
    let (mut offsets, mut sizes, mut indices) = (Mixeds::new(), Mixeds::new(), Mixeds::new());
    for (dim, start) in share_start(b, window, share).into_iter().enumerate() {
        let mut size = window.map.position_of(dim).map_or(1.into(), |at| part[at].lanes(b));
        // Only a mask makes it legal to start before the tensor does.
        let may_be_negative = is_masked && !bounds::at_most(b, 0, start);
        let first = if may_be_negative { share::at_least_zero(b, start) } else { start };
        if may_overhang {
            let operands = [start, size, shaped::dim(b, window.base, dim), first];
            let [start, lanes, limit, first] = [0, 1, 2, 3].map(AffineExpr::Dim);
            let room = affine::min(b, &[start + lanes - first.clone(), limit - first], &operands);
            size = share::at_least_zero(b, room);
        }
        offsets.push(first);
        sizes.push(size);
        indices.push(affine::sub(b, start, first));
    }
    let ty = b.ty(window.base);
    (Slice::new(&offsets, &sizes).valid_in(b, ty), arith::values_of(b, &indices))
}

/// Puts `forall` in the place of `sink`. If it reads buffers that may overlap the written one, it
/// runs only when they do not, and the `originals` of its ops run otherwise.
fn take_place(ir: &mut Ir, forall: Op, sink: &Sink, originals: &[Op]) -> Result<()> {
    let written = sink.write.base(ir);
    let buffers = effects::effects(ir, forall).filter_map(|effect| effect.buffer);
    let doubtful = |&read: &Value| {
        ir.ty(written).is_memref()
            && !same_root(ir, read, written)
            && effects::may_alias(ir, read, written)
    };
    let mut pairs: Vec<_> = buffers.filter(doubtful).map(|read| (written, read)).collect();
    pairs.extend(Some((written, written)).filter(|&pair| overlap::may_overlap(ir, pair)));
    pairs.sort_unstable();
    pairs.dedup();
    if pairs.is_empty() {
        replace_and_prune(ir, sink.anchor, forall);
        return Ok(());
    }
    let b = &mut ir.before(forall);
    let apart = overlap::are_apart(b, sink.write.0, &pairs)?;
    let sink_originals = |b: &mut Builder| {
        let mut next = b.point;
        for &op in originals.iter().rev() {
            let only_there = |&result: &Value| {
                b.users(result).all(|user| {
                    b.block_of(vector::with_its_mask(b, user)) == b.block_of(sink.anchor)
                })
            };
            if op == sink.anchor
                || (b.block_of(op) != b.block_of(sink.anchor)
                    && b.results(op).iter().all(only_there))
            {
                b.insert(op, next);
                next = Point::Before(op);
            }
        }
        Values::new()
    };
    let run_forall = |b: &mut Builder| {
        let point = b.point;
        b.insert(forall, point);
        Values::new()
    };
    scf::If::create(b, apart, &[], run_forall, sink_originals);
    Ok(())
}
