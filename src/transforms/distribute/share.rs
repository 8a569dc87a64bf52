//! The block of a vector that belongs to one worker.
//!
//! Where a count does not divide its dim, the dim counts as padded up to a multiple. The padding
//! lanes hold anything, and must neither touch memory nor trap.

use smallvec::SmallVec;

use crate::dialects::vector::{self, Extent, Extents, ExtractMap, InsertMap, WHOLE, extents};
use crate::dialects::vector::{ExtractStridedSlice, InsertStridedSlice};
use crate::dialects::{affine, arith};
use crate::ir::{AffineExpr, Builder, Mixed, Mixeds, Type, Value, Values};

/// The number of ids in each dim.
pub(super) type Counts = SmallVec<[i64; 4]>;

/// Block `id` out of `count`, along one dim.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Cut {
    pub id: Value,
    pub count: i64,
}

/// For each dim of a vector, its cut, unless it is taken whole.
pub(super) type Share = SmallVec<[Option<Cut>; 4]>;

impl Cut {
    pub fn part(self, whole: Extent) -> Extent {
        Extent { size: (whole.size + self.count - 1) / self.count, ..whole }
    }

    /// The first lane of the block.
    pub fn offset(self, b: &mut Builder, whole: Extent) -> Mixed {
        match self.part(whole).lanes(b) {
            Mixed::Static(lanes) => affine::apply(b, AffineExpr::Dim(0) * lanes, &[self.id.into()]),
            Mixed::Dynamic(lanes) => b.value(&arith::MULI, &[self.id, lanes]).into(),
        }
    }
}

/// The share of the worker with `ids`, one for each count above 1.
pub(super) fn share_of(counts: &[i64], ids: &[Value]) -> Share {
    let mut ids = ids.iter().copied();
    counts.iter().map(|&count| Some(Cut { id: (count > 1).then(|| ids.next())??, count })).collect()
}

pub(super) fn is_whole(share: &[Option<Cut>]) -> bool {
    share.iter().all(Option::is_none)
}

fn resized(whole: Type, share: &[Option<Cut>], resize: impl Fn(Cut, Extent) -> Extent) -> Type {
    let dim = |(extent, cut): (Extent, &Option<Cut>)| cut.map_or(extent, |cut| resize(cut, extent));
    vector::type_of(
        &extents(whole).into_iter().zip(share).map(dim).collect::<Extents>(),
        whole.element(),
    )
}

pub(super) fn part_type(whole: Type, share: &[Option<Cut>]) -> Type {
    resized(whole, share, Cut::part)
}

fn padded_type(whole: Type, share: &[Option<Cut>]) -> Type {
    resized(whole, share, |cut, extent| Extent {
        size: cut.part(extent).size * cut.count,
        ..extent
    })
}

pub(super) fn at_least_zero(b: &mut Builder, index: Mixed) -> Mixed {
    affine::max(b, &[AffineExpr::Dim(0), 0.into()], &[index])
}

/// The share of the mask of type `whole` that has these `bounds`.
pub(super) fn part_of_box(
    b: &mut Builder,
    bounds: &[Mixed],
    whole: Type,
    share: &[Option<Cut>],
) -> Value {
    let mut part = Mixeds::from_slice(bounds);
    for ((bound, extent), cut) in part.iter_mut().zip(extents(whole)).zip(share) {
        let Some(cut) = cut.filter(|cut| *bound != WHOLE || extent.size % cut.count != 0) else {
            continue;
        };
        // A bound far below zero would wrap around when the offset is taken from it.
        let start = match *bound {
            WHOLE => extent.size.into(),
            given => at_least_zero(b, given),
        };
        let offset = cut.offset(b, extent);
        *bound = affine::sub(b, start, offset);
    }
    vector::create_mask(b, &part, part_type(whole, share).with_element(Type::I1))
}

/// The mask of the lanes of a share of `whole` that are not padding, if some may be.
pub(super) fn real_lanes(b: &mut Builder, whole: Type, share: &[Option<Cut>]) -> Option<Value> {
    let is_padded = !is_whole(share) && padded_type(whole, share) != whole;
    is_padded.then(|| part_of_box(b, &vec![WHOLE; whole.rank()], whole, share))
}

fn ids(share: &[Option<Cut>]) -> Values {
    share.iter().flatten().map(|cut| cut.id).collect()
}

fn padded(b: &mut Builder, whole: Value, share: &[Option<Cut>]) -> Value {
    let (ty, rank) = (padded_type(b.ty(whole), share), share.len());
    if ty == b.ty(whole) {
        return whole;
    }
    let zeros = arith::zero(b, ty);
    InsertStridedSlice::build(b, whole, zeros, vec![0; rank], vec![1; rank]).result(b)
}

pub(super) fn extract(b: &mut Builder, whole: Value, share: &[Option<Cut>]) -> Value {
    let (ty, whole) = (part_type(b.ty(whole), share), padded(b, whole, share));
    ExtractMap::build(b, whole, &ids(share), ty).result(b)
}

pub(super) fn insert(b: &mut Builder, part: Value, whole: Value, share: &[Option<Cut>]) -> Value {
    let (ty, dest, rank) = (b.ty(whole), padded(b, whole, share), share.len());
    let inserted = InsertMap::build(b, part, dest, &ids(share)).result(b);
    if dest == whole {
        return inserted;
    }
    ExtractStridedSlice::build(b, inserted, vec![0; rank], ty.shape().into(), vec![1; rank])
        .result(b)
}
