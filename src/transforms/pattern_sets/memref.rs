//! Rewrites of accesses to memrefs that upstream schedules ask for by name.

use crate::analysis::bounds;
use crate::dialects::memref::{
    CollapseShape, ExpandShape, ExtractStridedMetadata, Load, ReinterpretCast, Reshape, Store,
    SubView,
};
use crate::dialects::shaped::{self, Slice, Window};
use crate::dialects::vector::{self, Transfer, TransferRead, TransferWrite};
use crate::dialects::{affine, arith, memref};
use crate::ir::AffineExpr::{Const, Dim};
use crate::ir::{Builder, DYNAMIC, Mixed, Mixeds, Op, OpDef, Strided, Type, Value};
use crate::rewrite::Pattern;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on_any(
        |def| [Load::DEF, Store::DEF, TransferRead::DEF, TransferWrite::DEF].contains(&def),
        "access-at-origin",
        access_at_origin,
    ),
    Pattern::on_any(is_access, "access-through-view", access_through_view),
    Pattern::on_any(
        |def| [SubView::DEF, ExpandShape::DEF, CollapseShape::DEF].contains(&def),
        "view-from-metadata",
        view_from_metadata,
    ),
    Pattern::on(Reshape::DEF, "reshape-to-strides", reshape_to_strides),
];

fn is_access(def: &OpDef) -> bool {
    use vector::{MaskedLoad, MaskedStore};
    [
        Load::DEF,
        Store::DEF,
        vector::Load::DEF,
        vector::Store::DEF,
        MaskedLoad::DEF,
        MaskedStore::DEF,
    ]
    .contains(&def)
}

fn times(b: &mut Builder, left: Mixed, right: Mixed) -> Mixed {
    affine::apply(b, Dim(0) * Dim(1), &[left, right])
}

/// `start + count * stride`.
fn advanced(b: &mut Builder, start: Mixed, count: Mixed, stride: Mixed) -> Mixed {
    affine::apply(b, Dim(0) + Dim(1) * Dim(2), &[start, count, stride])
}

/// Makes an access to a subview or a reshape one to what that is a view of.
fn access_through_view(b: &mut Builder, op: Op) -> Option<()> {
    let group = b.def(op).operands.iter().position(|group| group.name == "indices")? - 1;
    let (view, indices) = (b.operands(op)[group], b.operand_group(op, group + 1).to_vec());
    let (maker, rank) = (b.defining_op(view)?, indices.len());
    let source = *b.operands(maker).first()?;
    let moved = b.results(op).first().or(b.operands(op).last().filter(|_| group == 0));
    let moved = b.ty(*moved.unwrap_or(&b.operands(op)[0]));
    // The trailing dims that the lanes run along must be the source's own.
    let lanes = if moved == b.ty(view).element() { 0 } else { moved.rank() };
    let (first, source_first) = (rank.checked_sub(lanes)?, b.ty(source).rank().checked_sub(lanes)?);
    let mut inner = Mixeds::new();
    if let Some(window) = b.cast::<Window>(maker) {
        let (slice, kept) = (window.slice(b), window.kept_dims(b));
        let is_dense = |dim| b.constant_int(slice.strides[dim]) == Some(1);
        let along = source_first..source_first + lanes;
        (kept[first..].iter().copied().eq(along.clone()) && along.into_iter().all(is_dense))
            .then_some(())?;
        inner = slice.offsets;
        for (&dim, &index) in kept.iter().zip(&indices) {
            inner[dim] = advanced(b, inner[dim], index.into(), slice.strides[dim]);
        }
    } else if b.is::<ExpandShape>(maker) && lanes <= 1 {
        let sizes = shaped::dims(b, view);
        for group in shaped::groups(b, maker) {
            let step = |outer, dim: usize| advanced(b, indices[dim].into(), outer, sizes[dim]);
            inner.push(group.fold(0.into(), step));
        }
    } else if b.is::<CollapseShape>(maker) && lanes == 0 {
        let sizes = shaped::dims(b, source);
        inner.resize(sizes.len(), 0.into());
        for (group, &index) in shaped::groups(b, maker).into_iter().zip(&indices) {
            let mut rest = Mixed::from(index);
            for dim in group.clone().skip(1).rev() {
                (sizes[dim] != 0.into()).then_some(())?;
                inner[dim] = affine::apply(b, Dim(0).modulo(Dim(1)), &[rest, sizes[dim]]);
                rest = affine::apply(b, Dim(0).floor_div(Dim(1)), &[rest, sizes[dim]]);
            }
            inner[group.start] = rest;
        }
    } else {
        return None;
    }
    let inner = arith::values_of(b, &inner);
    b.set_operand_group(op, group, &[source]);
    b.set_operand_group(op, group + 1, &inner);
    Some(())
}

/// Replaces `op` by a `memref.reinterpret_cast` of `base`. What its type says overrules `layout`.
fn reinterpret(b: &mut Builder, op: Op, base: Value, mut layout: Slice) -> Option<()> {
    let ty = b.ty(b.result(op));
    let Strided { offset, strides } = ty.strided()?;
    let lists = [&mut layout.offsets, &mut layout.sizes, &mut layout.strides];
    for (list, known) in lists.into_iter().zip([&[offset][..], ty.shape(), &strides]) {
        for (entry, &known) in list.iter_mut().zip(known) {
            *entry =
                if known == DYNAMIC { arith::value_of(b, *entry).into() } else { known.into() };
        }
    }
    let new = b.op(layout.spec(ReinterpretCast::DEF, &[base]).results(&[ty]));
    b.replace_with(op, new);
    Some(())
}

/// The strides of dims of these sizes that lie densely, `stride` apart.
fn row_major(b: &mut Builder, sizes: &[Mixed], mut stride: Mixed) -> Mixeds {
    let mut strides = Mixeds::from(sizes);
    for (own, &size) in strides.iter_mut().zip(sizes).rev() {
        *own = stride;
        stride = times(b, stride, size);
    }
    strides
}

fn view_from_metadata(b: &mut Builder, op: Op) -> Option<()> {
    let (source, result) = (b.operands(op)[0], b.result(op));
    let (known, from) = (b.ty(source).strided()?, b.ty(source).shape());
    let found = ExtractStridedMetadata::build(b, source);
    let either = |known: i64, found: Value| match known {
        DYNAMIC => Mixed::from(found),
        known => known.into(),
    };
    let all = |known: &[i64], found: &[Value]| -> Mixeds {
        known.iter().zip(found).map(|(&known, &found)| either(known, found)).collect()
    };
    let (base, mut offset) = (found.base_buffer(b), either(known.offset, found.offset(b)));
    let (outer_sizes, outer) = (all(from, &found.sizes(b)), all(&known.strides, &found.strides(b)));
    let (mut sizes, mut strides) = (Mixeds::new(), Mixeds::new());
    if let Some(window) = b.cast::<Window>(op) {
        let slice = window.slice(b);
        for (&start, &stride) in slice.offsets.iter().zip(&outer) {
            offset = advanced(b, offset, start, stride);
        }
        for dim in window.kept_dims(b) {
            sizes.push(slice.sizes[dim]);
            strides.push(times(b, outer[dim], slice.strides[dim]));
        }
    } else if let Some(expand) = b.cast::<ExpandShape>(op) {
        sizes = expand.mixed_output_shape(b);
        for (group, &stride) in shaped::groups(b, op).into_iter().zip(&outer) {
            strides.extend(row_major(b, &sizes[group], stride));
        }
        strides.resize(sizes.len(), 1.into());
    } else {
        for group in shaped::groups(b, op) {
            let mut large = group.clone().filter(|&dim| from[dim] != 1);
            let last = large.next_back().unwrap_or(group.start);
            // The stride of a dim that turns out to have one element says nothing.
            let is_sure = from[last] != DYNAMIC || large.next().is_none();
            (is_sure
                || b.ty(result).strided()?.strides[sizes.len()] != DYNAMIC
                || b.ty(source).layout().is_none())
            .then_some(())?;
            sizes.push(outer_sizes[group].iter().fold(1.into(), |all, &size| times(b, all, size)));
            strides.push(outer[last]);
        }
    }
    reinterpret(b, op, base, Slice { offsets: [offset][..].into(), sizes, strides })
}

fn reshape_to_strides(b: &mut Builder, op: Op) -> Option<()> {
    let (source, shape) = (Reshape(op).source(b), Reshape(op).shape(b));
    let ty = Some(b.ty(b.result(op))).filter(|ty| ty.is_ranked())?;
    let size = |(dim, &known): (i64, &i64)| {
        if known != DYNAMIC {
            return known.into();
        }
        let dim = arith::index(b, dim);
        let size = memref::Load::build(b, shape, &[dim]).result(b);
        arith::cast(b, size, Type::INDEX, true).into()
    };
    let sizes: Mixeds = (0..).zip(ty.shape()).map(size).collect();
    let strides = row_major(b, &sizes, 1.into());
    reinterpret(b, op, source, Slice { offsets: [0.into()][..].into(), sizes, strides })
}

/// Moves the indices of an access into a subview.
fn access_at_origin(b: &mut Builder, op: Op) -> Option<()> {
    let group = usize::from(b.results(op).is_empty());
    let (base, indices) = (*b.operand_group(op, group).first()?, b.operand_group(op, group + 1));
    let starts: Vec<Mixed> = indices.iter().map(|&index| b.mixed(index)).collect();
    let is_view = b.ty(base).is_memref() && b.ty(base).strided().is_some();
    (is_view && starts.iter().any(|&start| start != 0.into())).then_some(())?;
    let mut slice = Slice::new(&starts, &vec![1.into(); starts.len()]);
    if b.is::<Transfer>(op) {
        // Lanes that are masked off may lie before the base, where no view can start.
        let is_masked = Transfer(op).mask(b).is_some() || b.enclosing::<vector::Mask>(op).is_some();
        (!is_masked || starts.iter().all(|&start| bounds::at_most(b, 0, start))).then_some(())?;
        // The view ends where the base does, and is empty if the transfer starts past that.
        for (dim, size) in shaped::dims(b, base).into_iter().enumerate() {
            slice.sizes[dim] = affine::max(b, &[Dim(0) - Dim(1), Const(0)], &[size, starts[dim]]);
            slice.offsets[dim] = affine::sub(b, size, slice.sizes[dim]);
        }
    }
    let (view, zero) = (shaped::extract_slice(b, base, &slice), arith::index(b, 0));
    b.set_operand_group(op, group, &[view]);
    b.set_operand_group(op, group + 1, &vec![zero; starts.len()]);
    Some(())
}
