//! What is known about the elements that slices and windows name.

use super::{dim, equal, is_nonnegative, lane_count, sum};
use crate::analysis::self_overlap::SelfOverlap;
use crate::dialects::shaped::Slice;
use crate::dialects::vector::Window;
use crate::ir::{Ir, Value};

/// Whether two slices provably name the same elements.
pub fn same_slice(ir: &Ir, left: &Slice, right: &Slice) -> bool {
    let mut entries = left.lists().into_iter().flatten().zip(right.lists().into_iter().flatten());
    left.sizes.len() == right.sizes.len()
        && entries.all(|(&left, &right)| left == right || equal(ir, left, right))
}

/// Whether `slice` provably takes all of dim `along` of `whole`, given a stride of 1.
pub fn is_whole_dim(ir: &Ir, whole: Value, along: usize, slice: &Slice) -> bool {
    ir.constant_int(slice.offsets[along]) == Some(0)
        && sum(ir, slice.sizes[along]) == dim(ir, whole, along)
}

/// Whether `slice` provably takes all of `whole`.
pub fn is_whole(ir: &Ir, whole: Value, slice: &Slice) -> bool {
    slice.has_unit_strides(ir)
        && (0..slice.sizes.len()).all(|along| is_whole_dim(ir, whole, along, slice))
}

/// Whether two transfers provably touch different elements, if they have the same base.
pub fn are_disjoint(ir: &Ir, left: &Window, right: &Window) -> bool {
    let precedes = |first: &Window, second: &Window, dim: usize| {
        let end = sum(ir, first.indices[dim]) + lane_count(first.extent_along(dim));
        is_nonnegative(ir, &(sum(ir, second.indices[dim]) - end))
    };
    (0..left.indices.len()).any(|dim| precedes(left, right, dim) || precedes(right, left, dim))
        && SelfOverlap::of(ir, left.base) == SelfOverlap::None
}
