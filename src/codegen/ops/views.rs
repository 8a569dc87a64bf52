//! The `memref` ops that make or read descriptors, and touch no element.

use super::{Emitter, allocate, handlers};
use crate::codegen::llvm::{Ty, Val, Vals};
use crate::codegen::memref::{Memref, Unranked, product, row_major, times};
use crate::codegen::types::{self, Record};
use crate::diagnostic::Result;
use crate::dialects::shaped::{Slice, Window};
use crate::dialects::{memref, vector};
use crate::ir::{DYNAMIC, Ir, Op, Traits, Type, Value};

handlers! {
    memref::SubView => subview,
    memref::ReinterpretCast => reinterpret_cast,
    memref::ExpandShape => expand_shape,
    memref::CollapseShape => collapse_shape,
    memref::Transpose => transpose,
    memref::View => view,
    memref::Reshape => reshape,
    memref::Cast => cast,
    vector::TypeCast => type_cast,
    memref::Dim => dim,
    memref::Rank => |e, op| e.finish(op, &[unranked(e, op.memref(e.ir)).rank]),
    memref::ExtractAlignedPointerAsIndex => |e, op| {
        e.finish(op, &[base(e, op.source(e.ir)).data.address_bits()])
    },
    memref::ExtractStridedMetadata => metadata,
}

/// The pointers and offset of any memref.
pub fn base<'l>(e: &Emitter<'_, 'l>, value: Value) -> Memref<'l> {
    if e.ir.ty(value).is_ranked() { e.memref(value) } else { unranked(e, value).base() }
}

/// Any memref, with its descriptor in memory.
pub fn unranked<'l>(e: &Emitter<'_, 'l>, value: Value) -> Unranked<'l> {
    let ty = e.ir.ty(value);
    let parts = if ty.is_ranked() { e.memref(value).unranked() } else { e.parts(&[value]) };
    Unranked::from_parts(ty, &parts)
}

/// Any memref, as one of the rank of `like`.
pub fn ranked<'l>(e: &mut Emitter<'_, 'l>, op: Op, value: Value, like: Type) -> Memref<'l> {
    if e.ir.ty(value).is_ranked() {
        return e.memref(value);
    }
    let source = unranked(e, value);
    e.guard(op, || source.rank.ne(like.rank() as i64), "is given a memref of another rank");
    source.ranked(like)
}

fn pick<'l>(values: &[Val<'l>], dims: &[usize]) -> Vals<'l> {
    dims.iter().map(|&dim| values[dim]).collect()
}

fn subview(e: &mut Emitter, op: memref::SubView) -> Result<()> {
    let (source, slice) = (e.memref(op.source(e.ir)), Slice::of(e.ir, op));
    let scaled = |list| -> Vals {
        e.indices(list).into_iter().zip(&source.strides).map(|(it, &by)| times(it, by)).collect()
    };
    let offset = scaled(&slice.offsets).into_iter().fold(source.offset, |sum, step| sum + step);
    let kept = Window(op.0).kept_dims(e.ir);
    let (sizes, strides) =
        (pick(&e.indices(&slice.sizes), &kept), pick(&scaled(&slice.strides), &kept));
    e.finish(op, &Memref { offset, sizes, strides, ..source }.parts())
}

fn reinterpret_cast(e: &mut Emitter, op: memref::ReinterpretCast) -> Result<()> {
    let (source, layout) = (base(e, op.source(e.ir)), Slice::of(e.ir, op));
    let [offsets, sizes, strides] = layout.lists().map(|list| e.indices(list));
    e.finish(op, &Memref { offset: offsets[0], sizes, strides, ..source }.parts())
}

fn expand_shape(e: &mut Emitter, op: memref::ExpandShape) -> Result<()> {
    let (source, sizes) = (e.memref(op.src(e.ir)), e.indices(&op.mixed_output_shape(e.ir)));
    // The unit dims made of a scalar are in no group.
    let mut strides = Vals::from_elem(e.ll.index(1), sizes.len());
    for (group, &stride) in op.reassociation(e.ir).into_iter().zip(&source.strides) {
        strides[group.clone()].copy_from_slice(&row_major(&sizes[group], stride));
    }
    e.finish(op, &Memref { sizes, strides, ..source }.parts())
}

fn collapse_shape(e: &mut Emitter, op: memref::CollapseShape) -> Result<()> {
    let (source, mut sizes, mut strides) = (e.memref(op.src(e.ir)), Vals::new(), Vals::new());
    for group in op.reassociation(e.ir) {
        sizes.push(product(e.ll.index(1), &source.sizes[group.clone()]));
        // The stride of a dim of size 1 means nothing, so that of the innermost other dim counts.
        strides.push(group.clone().skip(1).fold(source.strides[group.start], |outer, dim| {
            source.strides[dim].unless(source.sizes[dim].eq(1), outer)
        }));
    }
    e.finish(op, &Memref { sizes, strides, ..source }.parts())
}

fn transpose(e: &mut Emitter, op: memref::Transpose) -> Result<()> {
    let source = e.memref(op.source(e.ir));
    let order = op.permutation(e.ir).projected_permutation().unwrap_or_default();
    let (sizes, strides) = (pick(&source.sizes, &order), pick(&source.strides, &order));
    e.finish(op, &Memref { sizes, strides, ..source }.parts())
}

/// Gives `op` a dense result that starts at `data`, in the buffer of `source`.
fn finish_dense<'l>(
    e: &mut Emitter<'_, 'l>,
    op: Op,
    source: Memref<'l>,
    data: Val<'l>,
    sizes: Vals<'l>,
) -> Result<()> {
    e.finish(op, &Memref { data, ..source }.dense(e.result_type(op), sizes).parts())
}

fn view(e: &mut Emitter, op: memref::View) -> Result<()> {
    let source = e.memref(op.source(e.ir));
    let data = source.address(&[e.get(op.byte_shift(e.ir))]);
    // Only lanes wider than a word have plain loads and stores that fault when out of line.
    if types::of(e.result_type(op).element()).lane_bytes() > 8 {
        e.check_alignment(op.0, data, e.result_type(op));
    }
    finish_dense(e, op.0, source, data, allocate::sizes(e, e.result_type(op), &op.sizes(e.ir)))
}

fn type_cast(e: &mut Emitter, op: vector::TypeCast) -> Result<()> {
    let source = e.memref(op.memref(e.ir));
    let data = source.address(&[]);
    finish_dense(e, op.0, source, data, allocate::sizes(e, e.result_type(op), &[]))
}

fn reshape(e: &mut Emitter, op: memref::Reshape) -> Result<()> {
    let (ll, ty, source) = (e.ll, e.result_type(op), base(e, op.source(e.ir)));
    let (data, shape) = (source.address(&[]), e.memref(op.shape(e.ir)));
    e.check_whole(op.0, shape.ty, &shape.parts());
    let held = types::of(shape.ty.element());
    let size = |dim| shape.address(&[dim]).load(held).frozen().signed(Ty::I64);
    if ty.is_ranked() {
        let known =
            |(dim, &known)| if known == DYNAMIC { size(ll.index(dim)) } else { ll.index(known) };
        return finish_dense(e, op.0, source, data, (0..).zip(ty.shape()).map(known).collect());
    }
    let mut result = Unranked { ty, rank: shape.sizes[0], descriptor: data, buffer: source.buffer };
    e.need_stack(op.0, result.descriptor_bytes());
    result.descriptor = ll.push_stack(result.descriptor_bytes(), 8);
    let start = [source.allocated, data, ll.index(0)];
    Record::of(&start).store(result.descriptor, &start);
    ll.repeat(result.rank, &[ll.index(1)], |from_last, stride| {
        let dim = result.rank - 1 - from_last;
        result.size_address(dim).store(size(dim));
        result.stride_address(dim).store(stride[0]);
        Vals::from_elem(stride[0] * size(dim), 1)
    });
    e.finish(op, &[&[result.rank, result.descriptor], &result.buffer[..]].concat())
}

/// Whether `op` makes an unranked memref that is handed on. The next trip of a loop then needs
/// another descriptor.
pub fn may_outlast_its_trip(ir: &Ir, op: Op) -> bool {
    let hands_on = |user: Op| {
        ir.has(user, Traits::TERMINATOR)
            || ir.results(user).iter().any(|&it| ir.ty(it).is_memref() && !ir.ty(it).is_ranked())
    };
    ir.is::<memref::Cast>(op)
        && !ir.ty(ir.result(op)).is_ranked()
        && ir.users(ir.result(op)).any(hands_on)
}

fn cast(e: &mut Emitter, op: memref::Cast) -> Result<()> {
    let (source, ty) = (op.source(e.ir), e.result_type(op));
    let parts = match (e.ir.ty(source).is_ranked(), ty.is_ranked()) {
        (true, false) if e.stack.repeats && may_outlast_its_trip(e.ir, op.0) => {
            let memref = e.memref(source);
            let (fields, rank) = (memref.fields(), e.ll.index(memref.sizes.len() as i64));
            let record = Record::of(&fields);
            let bytes = e.ll.index(record.size.into());
            e.need_stack(op.0, bytes);
            e.stack.has_grown = true;
            let descriptor = e.ll.push_stack(bytes, 16);
            record.store(descriptor, &fields);
            [rank, descriptor].into_iter().chain(memref.buffer).collect()
        }
        (true, false) => e.memref(source).unranked(),
        (false, false) => e.parts(&[source]),
        (_, true) => {
            let source = ranked(e, op.0, source, ty);
            for (&size, &known) in source.sizes.iter().zip(ty.shape()).filter(|it| *it.1 != DYNAMIC)
            {
                e.guard(op.0, || size.ne(known), "is given a memref of another shape");
            }
            let claimed = Memref { ty, ..source.clone() }.folded();
            let is_shifted = || source.offset.ne(claimed.offset) & source.count().ne(0);
            let is_wrong = || source.has_other_strides(&claimed) | is_shifted();
            e.guard(op.0, is_wrong, "is given a memref of another layout");
            source.parts()
        }
    };
    e.finish(op, &parts)
}

fn dim(e: &mut Emitter, op: memref::Dim) -> Result<()> {
    let (source, dim) = (op.source(e.ir), e.get(op.index(e.ir)));
    let known = dim.as_constant().filter(|&dim| (0..e.ir.ty(source).rank() as i64).contains(&dim));
    if let Some(dim) = known {
        return e.finish(op, &[e.memref(source).sizes[dim as usize]]);
    }
    let source = unranked(e, source);
    e.guard(op.0, || !dim.below_unsigned(source.rank), "asks for a dim beyond the rank");
    e.finish(op, &[source.size(dim)])
}

fn metadata(e: &mut Emitter, op: memref::ExtractStridedMetadata) -> Result<()> {
    let source = e.memref(op.source(e.ir));
    let mut parts = source.clone().dense(e.result_type(op), Vals::new()).parts();
    parts.extend_from_slice(&source.fields()[2..]);
    e.finish(op, &parts)
}
