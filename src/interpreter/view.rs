//! Tensors and memrefs: a store, seen through an offset, sizes and strides.

use std::rc::Rc;

use super::failure::{Clash, Run, Stop, ensure};
use super::grid;
use super::store::Store;
use crate::dialects::scalar::is_evaluable;
use crate::ir::{DYNAMIC, Shape, Strided, Type};
use crate::runtime::scalar_bytes;

/// How an element lies in memory.
#[derive(Clone, Copy)]
pub struct Element {
    /// A scalar, a complex number, or a vector with its sizes at run time.
    pub ty: Type,
    pub scalar_bytes: usize,
    pub lanes: usize,
}

impl Element {
    pub fn new(ty: Type) -> Run<Self> {
        let held = ty.as_lanes();
        if !is_evaluable(held.element()) || !held.is_scalar() && !held.is_vector() {
            return Err(Stop::unsupported(format!(
                "has elements of type {ty}, which cannot be run"
            )));
        }
        Ok(Self {
            ty,
            scalar_bytes: scalar_bytes(held.element()),
            lanes: grid::count(held.shape()),
        })
    }

    #[inline]
    pub fn bytes(self) -> i64 {
        (self.scalar_bytes * self.lanes) as i64
    }
}

/// A *position* counts elements from `base`.
#[derive(Clone)]
pub struct View {
    pub store: Rc<Store>,
    pub element: Element,
    /// In bytes from the start of the store.
    pub base: i64,
    pub offset: i64,
    pub sizes: Shape,
    pub strides: Shape,
}

impl View {
    /// Whether the two share elements, and are not the same.
    pub fn partly_overlaps(&self, other: &Self) -> bool {
        let strides = self.strides.iter().zip(&other.strides).zip(&self.sizes);
        let is_same = self.byte(self.offset) == other.byte(other.offset)
            && strides.into_iter().all(|((own, other), &size)| own == other || size == 1);
        !is_same && self.overlaps(other)
    }

    /// Whether an element lies where one of `other` does.
    pub fn overlaps(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.store, &other.store) && {
            let bytes: rustc_hash::FxHashSet<i64> =
                self.positions().map(|at| self.byte(at)).collect();
            other.positions().any(|at| bytes.contains(&other.byte(at)))
        }
    }

    #[inline]
    pub fn byte(&self, position: i64) -> i64 {
        self.base.wrapping_add(position.wrapping_mul(self.element.bytes()))
    }

    pub fn count(&self) -> usize {
        grid::count(&self.sizes)
    }

    #[inline]
    pub fn contains(&self, indices: &[i64]) -> bool {
        indices.iter().zip(&self.sizes).all(|(&index, &size)| (index as u64) < size as u64)
    }

    /// The position of the element at `indices`, which must be within the sizes.
    #[inline]
    pub fn position(&self, indices: &[i64]) -> Run<i64> {
        if !self.contains(indices) {
            return Err(self.out_of_bounds(indices));
        }
        Ok(self.offset.wrapping_add(grid::dot(indices, &self.strides)))
    }

    #[cold]
    pub fn out_of_bounds(&self, indices: &[i64]) -> Stop {
        let sizes = self.sizes.as_slice();
        Stop::undefined(format!("goes out of bounds: index {indices:?} in sizes {sizes:?}"))
            .with(Clash::outside(indices, sizes))
    }

    /// The position of each element, row-major.
    pub fn positions(&self) -> impl Iterator<Item = i64> + use<> {
        grid::offsets(&self.sizes, &self.strides, self.offset)
    }

    pub fn with_layout(&self, offset: i64, sizes: Shape, strides: Shape) -> Self {
        Self { store: self.store.clone(), offset, sizes, strides, ..*self }
    }

    /// The same elements, which must be dense, under other sizes.
    pub fn reshaped(&self, sizes: Shape) -> Run<Self> {
        let (from, to) = (self.sizes.as_slice(), sizes.as_slice());
        let fits = to.iter().all(|&size| size >= 0) && grid::count(to) == self.count();
        ensure!(
            fits => Clash::Unequal(self.count() as i64, grid::count(to) as i64),
            "cannot give the sizes {to:?} to the elements of {from:?}"
        );
        let strides = grid::row_major(to);
        Ok(self.with_layout(self.offset, sizes, strides))
    }

    pub fn is_dense(&self) -> bool {
        let dense = grid::row_major(&self.sizes);
        (0..dense.len()).all(|dim| self.sizes[dim] == 1 || self.strides[dim] == dense[dim])
    }

    /// The dims in `dims`, in that order. Any others must have size 1.
    pub fn select(&self, dims: &[usize]) -> Self {
        let pick = |list: &Shape| dims.iter().map(|&dim| list[dim]).collect();
        self.with_layout(self.offset, pick(&self.sizes), pick(&self.strides))
    }

    /// An empty slice may lie anywhere; any other must lie within the sizes.
    pub fn slice(&self, offsets: &[i64], sizes: &[i64], steps: &[i64]) -> Run<Self> {
        ensure!(sizes.iter().all(|&size| size >= 0), "has a negative size in {sizes:?}");
        let last =
            |dim: usize| offsets[dim].saturating_add((sizes[dim] - 1).saturating_mul(steps[dim]));
        let last: Shape = (0..sizes.len()).map(last).collect();
        ensure!(
            sizes.contains(&0) || self.contains(offsets) && self.contains(&last) => Clash::outside(&last, &self.sizes),
            "goes out of bounds: a slice of sizes {sizes:?} at {offsets:?} in sizes {:?}",
            self.sizes.as_slice()
        );
        let strides =
            self.strides.iter().zip(steps).map(|(&stride, &step)| stride.wrapping_mul(step));
        let offset = self.offset.wrapping_add(grid::dot(offsets, &self.strides));
        Ok(self.with_layout(offset, sizes.into(), strides.collect()))
    }

    /// The slice with unit steps.
    pub fn block(&self, offsets: &[i64], sizes: &[i64]) -> Run<Self> {
        self.slice(offsets, sizes, &Shape::from_elem(1, sizes.len()))
    }

    /// A view of scalars, in which the dims of a vector element follow the others.
    pub fn of_scalars(self: &Rc<Self>) -> Rc<Self> {
        let (ty, lanes) = (self.element.ty, self.element.lanes as i64);
        if !ty.is_vector() {
            return self.clone();
        }
        let outer = self.strides.iter().map(|stride| stride.wrapping_mul(lanes));
        let strides = outer.chain(grid::row_major(ty.shape())).collect();
        let sizes = self.sizes.iter().chain(ty.shape()).copied().collect();
        let element = Element { ty: ty.element(), lanes: 1, ..self.element };
        Rc::new(Self {
            element,
            ..self.with_layout(self.offset.wrapping_mul(lanes), sizes, strides)
        })
    }

    /// Checks that it is what `ty` says.
    pub fn check_type(&self, ty: Type) -> Run {
        let fits = |known: i64, actual: i64| known == DYNAMIC || known == actual;
        let (sizes, strides) = (self.sizes.as_slice(), self.strides.as_slice());
        let sized =
            ty.rank() == sizes.len() && ty.shape().iter().zip(sizes).all(|(&a, &b)| fits(a, b));
        ensure!(
            !ty.is_ranked() || sized => Clash::between(ty.shape(), sizes),
            "gives the type {ty} to a value of sizes {sizes:?}"
        );
        let Some(layout) = ty.strided().filter(|_| self.count() > 0) else { return Ok(()) };
        let strided =
            (0..sizes.len()).all(|dim| sizes[dim] == 1 || fits(layout.strides[dim], strides[dim]));
        ensure!(
            strided
                && fits(layout.offset, self.offset)
                && (ty.layout().is_some() || self.is_dense()),
            "gives the type {ty} to a memref with offset {} and strides {strides:?}",
            self.offset
        );
        Ok(())
    }
}

/// An offset and strides that a memref of type `ty` may have, and the elements that they span.
/// Where the type leaves the choice, `gap` elements are left before each row.
pub fn layout_for(ty: Type, sizes: &[i64], gap: i64) -> Run<(Strided, usize)> {
    let Some(layout) = ty.layout().and_then(|_| ty.strided()) else {
        return Ok((Strided { offset: 0, strides: grid::row_major(sizes) }, grid::count(sizes)));
    };
    let (layout, span) = layout.settle(sizes, gap).ok_or_else(|| {
        Stop::undefined(format!("needs a buffer that cannot be laid out as {ty}"))
    })?;
    Ok((layout, span as usize))
}
