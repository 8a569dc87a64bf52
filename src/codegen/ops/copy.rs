//! `memref.copy`.

use super::views::{ranked, unranked};
use super::{Emitter, handlers};
use crate::codegen::llvm::{Val, Vals};
use crate::codegen::memref::{Memref, Unranked, product};
use crate::codegen::types;
use crate::diagnostic::Result;
use crate::dialects::memref::Copy;

handlers! {
    Copy => copy,
}

fn copy(e: &mut Emitter, op: Copy) -> Result<()> {
    let (ir, sides) = (e.ir, [op.source(e.ir), op.target(e.ir)]);
    for side in sides {
        e.check_whole(op.0, ir.ty(side), &e.parts(&[side]));
    }
    let differ = "is given memrefs of different shapes";
    let Some(like) = ir.types(&sides).into_iter().find(|ty| ty.is_ranked()) else {
        let [source, target] = sides.map(|side| unranked(e, side));
        e.guard(op.0, || source.rank.ne(target.rank), differ);
        e.guard(op.0, || shapes_differ(&source, &target), differ);
        copy_unranked(&source, &target);
        return Ok(());
    };
    let [source, target] = sides.map(|side| ranked(e, op.0, side, like));
    for (&size, &other) in source.sizes.iter().zip(&target.sizes) {
        e.guard(op.0, || size.ne(other), differ);
    }
    let is_dense = |side| ir.ty(side).is_ranked() && ir.ty(side).layout().is_none();
    let dense = |side, memref| if is_dense(side) { 0 } else { dense_from(memref) };
    copy_from_dim(&source, &target, &[], dense(sides[0], &source).max(dense(sides[1], &target)));
    Ok(())
}

/// Copies between memrefs of one shape and any strides.
pub fn copy_elements<'l>(source: &Memref<'l>, target: &Memref<'l>) {
    copy_from_dim(source, target, &[], source.sizes.len());
}

/// The first of the trailing dims that constants show to be one run of elements.
fn dense_from(memref: &Memref) -> usize {
    let mut run = Some(1i64);
    let breaks_run = |&dim: &usize| {
        let (size, stride) = (memref.sizes[dim].as_constant(), memref.strides[dim].as_constant());
        let continues = size == Some(1) || run.is_some() && stride == run;
        run = run.zip(size).and_then(|(run, size)| run.checked_mul(size));
        !continues
    };
    (0..memref.sizes.len()).rev().find(breaks_run).map_or(0, |dim| dim + 1)
}

/// Copies what lies at `indices` of the leading dims. From `dense` on, both are one run.
fn copy_from_dim<'l>(source: &Memref<'l>, target: &Memref<'l>, indices: &[Val<'l>], dense: usize) {
    let (ll, dim) = (source.data.ll, indices.len());
    let (from, to) = (source.address(indices), target.address(indices));
    if dim == source.sizes.len() {
        return to.store(from.load(types::of(source.ty.element())));
    }
    let as_run = || {
        let bytes = product(ll.index(source.element_bytes()), &source.sizes[dim..]);
        ll.copy_bytes(to, from, bytes);
    };
    let one_by_one = || {
        ll.repeat(source.sizes[dim], &[], |index, _| {
            copy_from_dim(source, target, &[indices, &[index]].concat(), dense);
            Vals::new()
        });
    };
    if dim == dense {
        as_run();
    } else if dim + 1 < source.sizes.len() {
        one_by_one();
    } else {
        let is_run = source.strides[dim].eq(1) & target.strides[dim].eq(1);
        ll.when(is_run, as_run);
        ll.when(!is_run, one_by_one);
    }
}

fn shapes_differ<'l>(source: &Unranked<'l>, target: &Unranked<'l>) -> Val<'l> {
    let ll = source.rank.ll;
    ll.repeat(source.rank, &[ll.bool(false)], |dim, differ| {
        Vals::from_elem(differ[0] | source.size(dim).ne(target.size(dim)), 1)
    })[0]
}

/// With no rank to nest loops by, each element's indices come from its position by division.
fn copy_unranked<'l>(source: &Unranked<'l>, target: &Unranked<'l>) {
    let (ll, from, to) = (source.rank.ll, source.base(), target.base());
    let count = ll.repeat(source.rank, &[ll.index(1)], |dim, count| {
        Vals::from_elem(count[0] * source.size(dim), 1)
    });
    ll.repeat(count[0], &[], |position, _| {
        let found = ll.repeat(source.rank, &[position, from.offset, to.offset], |dim, state| {
            let (rest, index) = (state[0] / source.size(dim), state[0] % source.size(dim));
            let [from, to] = [source, target].map(|side| index * side.stride(dim));
            [rest, state[1] + from, state[2] + to][..].into()
        });
        let element =
            from.data.advance(found[1], from.element_bytes()).load(types::of(from.ty.element()));
        to.data.advance(found[2], to.element_bytes()).store(element);
        Vals::new()
    });
}
