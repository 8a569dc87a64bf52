//! A memref as separate SSA values, so that what its type fixes folds away.

use super::llvm::{Ty, Val, Vals};
use super::types::{self, Record};
use crate::ir::{DYNAMIC, Type};

/// MLIR's `allocated` pointer for a buffer that is not to be freed.
pub const NOT_ALLOCATED: i64 = 0xdead_beef;

/// A ranked memref. A layout that has no strides is private to native code, and kept row-major.
#[derive(Clone)]
pub struct Memref<'l> {
    pub ty: Type,
    pub allocated: Val<'l>,
    pub data: Val<'l>,
    pub offset: Val<'l>,
    pub sizes: Vals<'l>,
    pub strides: Vals<'l>,
    /// Under bounds checks, the parts of its [`Buffer`](super::checks::Buffer).
    pub buffer: Vals<'l>,
}

pub fn product<'l>(first: Val<'l>, others: &[Val<'l>]) -> Val<'l> {
    others.iter().fold(first, |product, &factor| times(product, factor))
}

/// A product of sizes, strides or indices.
pub fn times<'l>(left: Val<'l>, right: Val<'l>) -> Val<'l> {
    match (left.as_constant(), right.as_constant()) {
        (Some(0), _) | (_, Some(1)) => left,
        (_, Some(0)) | (Some(1), _) => right,
        _ => left * right,
    }
}

/// The strides of dense `sizes` whose last dim has stride `innermost`.
pub fn row_major<'l>(sizes: &[Val<'l>], innermost: Val<'l>) -> Vals<'l> {
    let mut strides = Vals::from_elem(innermost, sizes.len());
    for dim in (1..sizes.len()).rev() {
        strides[dim - 1] = times(strides[dim], sizes[dim]);
    }
    strides
}

impl<'l> Memref<'l> {
    pub fn from_parts(ty: Type, parts: &[Val<'l>]) -> Self {
        let (sizes, rest) = parts[3..].split_at(ty.rank());
        let (strides, buffer) = rest.split_at(ty.rank());
        let (sizes, strides, buffer) = (sizes.into(), strides.into(), buffer.into());
        Self { ty, allocated: parts[0], data: parts[1], offset: parts[2], sizes, strides, buffer }
    }

    /// The fields of the C descriptor.
    pub fn fields(&self) -> Vals<'l> {
        [&[self.allocated, self.data, self.offset], &self.sizes[..], &self.strides].concat().into()
    }

    pub fn parts(&self) -> Vals<'l> {
        self.fields().into_iter().chain(self.buffer.clone()).collect()
    }

    /// The same buffer, from its start, as a dense `ty`.
    pub fn dense(self, ty: Type, sizes: Vals<'l>) -> Self {
        let ll = self.data.ll;
        Self { ty, offset: ll.index(0), strides: row_major(&sizes, ll.index(1)), sizes, ..self }
    }

    /// With constants for all that the type says.
    pub fn folded(mut self) -> Self {
        let ll = self.data.ll;
        let fold = |values: &mut [Val<'l>], known: &[i64]| {
            for (value, &known) in values.iter_mut().zip(known).filter(|(_, it)| **it != DYNAMIC) {
                *value = ll.index(known);
            }
        };
        fold(&mut self.sizes, self.ty.shape());
        let Some(layout) = self.ty.layout().and_then(|_| self.ty.strided()) else {
            let (ty, sizes) = (self.ty, self.sizes.clone());
            return self.dense(ty, sizes);
        };
        fold(std::slice::from_mut(&mut self.offset), &[layout.offset]);
        fold(&mut self.strides, &layout.strides);
        self
    }

    pub fn element_bytes(&self) -> i64 {
        types::element_bytes(self.ty)
    }

    pub fn count(&self) -> Val<'l> {
        product(self.data.ll.index(1), &self.sizes)
    }

    /// Whether `other`, of the same sizes, steps to some element by another stride.
    pub fn has_other_strides(&self, other: &Self) -> Val<'l> {
        let dims = self.sizes.iter().zip(&self.strides).zip(&other.strides);
        let differ = dims.map(|((size, own), &other)| size.gt(1) & own.ne(other));
        differ.fold(self.data.ll.bool(false), |any, one| any | one) & self.count().ne(0)
    }

    /// The address of the element at `indices`, of which trailing zeros may be left out.
    /// One step a dim, outermost first, leaves the steps that a loop does not change outside it.
    pub fn address(&self, indices: &[Val<'l>]) -> Val<'l> {
        let steps = indices.iter().zip(&self.strides).map(|(&index, &by)| times(index, by));
        let steps = std::iter::once(self.offset).chain(steps);
        steps.fold(self.data, |address, step| address.advance(step, self.element_bytes()))
    }

    /// As [`address`](Self::address), for `indices` that are in bounds. LLVM's dependence tests
    /// need to know that no step wraps round.
    pub fn element_address(&self, indices: &[Val<'l>]) -> Val<'l> {
        let step = |(&index, &stride): (&Val<'l>, &Val<'l>)| (index * stride).no_signed_wrap();
        let steps = std::iter::once(self.offset).chain(indices.iter().zip(&self.strides).map(step));
        steps.fold(self.data, |address, step| address.advance_inside(step, self.element_bytes()))
    }

    /// The lowest address of any element, and the one after the highest. If a size is negative, or
    /// the sums could wrap round, the two are further apart than any buffer's ends.
    pub fn extent(&self) -> [Val<'l>; 2] {
        let dims = self.sizes.iter().zip(&self.strides);
        let span = dims.fold(Span::start(self.offset), |span, (&size, &by)| span.over(size, by));
        span.addresses(self.data, self.element_bytes())
    }

    /// The parts of the same memref without a rank. Its descriptor lies in the function's frame.
    pub fn unranked(&self) -> Vals<'l> {
        let rank = self.data.ll.index(self.sizes.len() as i64);
        [rank, Record::spill(&self.fields())].into_iter().chain(self.buffer.clone()).collect()
    }
}

/// Of the dims seen so far: the least and greatest element offsets, whether one is empty, and the
/// sum of their lengths as a float, which cannot wrap round.
struct Span<'l>([Val<'l>; 4]);

impl<'l> Span<'l> {
    fn start(offset: Val<'l>) -> Self {
        Self([offset, offset, offset.ll.bool(false), offset.ll.float(Ty::F64, 0.0)])
    }

    fn over(self, size: Val<'l>, stride: Val<'l>) -> Self {
        let (Self([low, high, is_empty, length]), reach) = (self, (size - 1) * stride);
        // As an unsigned number, a negative size is huge.
        let more = size.unsigned(Ty::F64) * stride.signed(Ty::F64).abs().at_least(1.0);
        let (low, high) = (low + reach.at_most(0), high + reach.at_least(0));
        Self([low, high, is_empty | size.eq(0), length + more])
    }

    fn addresses(self, data: Val<'l>, element_bytes: i64) -> [Val<'l>; 2] {
        let Self([low, high, is_empty, length]) = self;
        let [start, end] =
            [low, high + 1].map(|offset| data.address_bits() + offset * element_bytes);
        let is_absurd = length.gt(2f64.powi(56) / element_bytes as f64);
        [start, end.unless(is_absurd, start - 1).unless(is_empty, start)]
    }
}

/// A memref whose descriptor is in memory.
pub struct Unranked<'l> {
    pub ty: Type,
    pub rank: Val<'l>,
    pub descriptor: Val<'l>,
    /// As in [`Memref`].
    pub buffer: Vals<'l>,
}

impl<'l> Unranked<'l> {
    pub fn from_parts(ty: Type, parts: &[Val<'l>]) -> Self {
        Self { ty, rank: parts[0], descriptor: parts[1], buffer: parts[2..].into() }
    }

    pub fn descriptor_bytes(&self) -> Val<'l> {
        self.rank * 16 + 24
    }

    /// Reads the descriptor as that of `ty`. Rank 0 gives the fields that all ranks have.
    pub fn ranked(&self, ty: Type) -> Memref<'l> {
        let mut parts = Record::new(types::fields(ty)).load(self.descriptor);
        parts.extend(self.buffer.clone());
        Memref::from_parts(ty, &parts)
    }

    pub fn base(&self) -> Memref<'l> {
        self.ranked(Type::memref(&[], self.ty.element()))
    }

    pub fn size_address(&self, dim: Val<'l>) -> Val<'l> {
        self.descriptor.advance(dim + 3, 8)
    }

    pub fn stride_address(&self, dim: Val<'l>) -> Val<'l> {
        self.size_address(dim + self.rank)
    }

    pub fn size(&self, dim: Val<'l>) -> Val<'l> {
        self.size_address(dim).load(Ty::I64)
    }

    pub fn stride(&self, dim: Val<'l>) -> Val<'l> {
        self.stride_address(dim).load(Ty::I64)
    }

    /// As [`Memref::extent`].
    pub fn extent(&self) -> [Val<'l>; 2] {
        let (base, span) =
            (self.base(), |parts: &[Val<'l>]| Span(std::array::from_fn(|at| parts[at])));
        let all = self.rank.ll.repeat(self.rank, &Span::start(base.offset).0, |dim, so_far| {
            span(so_far).over(self.size(dim), self.stride(dim)).0[..].into()
        });
        span(&all).addresses(base.data, base.element_bytes())
    }
}

/// The [extent](Memref::extent) of a memref of type `ty`, ranked or not.
pub fn extent<'l>(ty: Type, parts: &[Val<'l>]) -> [Val<'l>; 2] {
    if ty.is_ranked() {
        Memref::from_parts(ty, parts).folded().extent()
    } else {
        Unranked::from_parts(ty, parts).extent()
    }
}
