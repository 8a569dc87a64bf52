//! Walking the points of a box in row-major order.

use crate::ir::Shape;

/// The number of points, or `usize::MAX` if that overflows.
pub fn count(shape: &[i64]) -> usize {
    shape.iter().fold(1, |count: usize, &size| count.saturating_mul(size.max(0) as usize))
}

pub fn row_major(shape: &[i64]) -> Shape {
    let mut strides = Shape::from_elem(1, shape.len());
    for dim in (1..shape.len()).rev() {
        strides[dim - 1] = strides[dim].wrapping_mul(shape[dim]);
    }
    strides
}

#[inline]
pub fn dot(indices: &[i64], strides: &[i64]) -> i64 {
    indices.iter().zip(strides).fold(0, |sum, (&x, &y)| sum.wrapping_add(x.wrapping_mul(y)))
}

/// Moves `point` to the next one, and gives the dim that grew; `None` after the last point.
#[inline]
pub fn advance(point: &mut [i64], shape: &[i64]) -> Option<usize> {
    (0..point.len()).rev().find(|&dim| {
        point[dim] += 1;
        let fits = point[dim] < shape[dim];
        if !fits {
            point[dim] = 0;
        }
        fits
    })
}

/// Calls `visit` on each point.
pub fn for_each<E>(shape: &[i64], mut visit: impl FnMut(&[i64]) -> Result<(), E>) -> Result<(), E> {
    let mut point = Shape::from_elem(0, shape.len());
    let mut more = count(shape) > 0;
    while more {
        visit(&point)?;
        more = advance(&mut point, shape).is_some();
    }
    Ok(())
}

/// For each dim, how far `dot(point, strides)` moves when [`advance`] makes that dim grow.
pub fn jumps(shape: &[i64], strides: &[i64]) -> Shape {
    let last: Shape = shape.iter().map(|size| size - 1).collect();
    let back = |dim: usize| dot(&last[dim + 1..], &strides[dim + 1..]);
    (0..shape.len()).map(|dim| strides[dim].wrapping_sub(back(dim))).collect()
}

/// `start + dot(point, strides)` for each point.
pub fn offsets(shape: &[i64], strides: &[i64], start: i64) -> impl Iterator<Item = i64> + use<> {
    let (jumps, shape) = (jumps(shape, strides), Shape::from_slice(shape));
    let (mut point, mut next) = (Shape::from_elem(0, shape.len()), start);
    (0..count(&shape)).map(move |_| {
        let current = next;
        next = next.wrapping_add(advance(&mut point, &shape).map_or(0, |dim| jumps[dim]));
        current
    })
}

/// The strides with which the points of a box of `rank` dims index a dense array of `shape`, whose
/// dim `i` runs along `dims[i]` of the box.
pub fn strides_along(rank: usize, dims: &[usize], shape: &[i64]) -> Shape {
    let mut strides = Shape::from_elem(0, rank);
    dims.iter().zip(row_major(shape)).for_each(|(&dim, stride)| strides[dim] += stride);
    strides
}
