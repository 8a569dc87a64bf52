//! One vector's worth of an iteration space, and the values over it.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::dialects::arith;
use crate::dialects::vector::{self, Extent, Extents, WHOLE};
use crate::ir::{Builder, Mixed, Mixeds, Type, Value};

/// Loops of the iteration space, by position.
pub type Dims = SmallVec<[usize; 4]>;

/// A value at each point of a tile: a vector with a dim for each of `dims`, in that order, or a
/// scalar if there are none. It is the same all along the other loops.
#[derive(Clone)]
pub struct Wide {
    pub value: Value,
    pub dims: Dims,
}

impl Wide {
    pub fn uniform(value: Value) -> Self {
        Self { value, dims: Dims::new() }
    }
}

/// One loop, within a tile.
#[derive(Clone, Copy)]
pub struct Axis {
    pub extent: Extent,
    /// The iteration that lane 0 stands for.
    pub offset: Mixed,
    /// How many lanes are on, or [`WHOLE`]. It may be more than there are.
    pub active: Mixed,
}

#[derive(Clone, Default)]
pub struct Tile {
    pub axes: Vec<Axis>,
    /// The masks built so far, by type and bounds. Code in a region works on a copy of the tile.
    masks: RefCell<FxHashMap<(Type, Mixeds), Value>>,
}

impl Tile {
    pub fn is_unit(&self, dim: usize) -> bool {
        self.axes[dim].extent == Extent::UNIT
    }

    pub fn is_partial(&self, dim: usize) -> bool {
        self.axes[dim].active != WHOLE
    }

    /// Those of `dims` that have several lanes.
    pub fn wide(&self, dims: &[usize]) -> Dims {
        dims.iter().copied().filter(|&dim| !self.is_unit(dim)).collect()
    }

    pub fn shape(&self, dims: &[usize]) -> Extents {
        dims.iter().map(|&dim| self.axes[dim].extent).collect()
    }

    /// The type of [`Wide`] over `dims`.
    pub fn ty(&self, dims: &[usize], element: Type) -> Type {
        if dims.is_empty() { element } else { vector::type_of(&self.shape(dims), element) }
    }

    /// The mask over `dims`, unless every lane is on.
    pub fn mask(&self, b: &mut Builder, dims: &[usize]) -> Option<Value> {
        self.mask_of(b, dims, dims)
    }

    /// A mask over `dims` that turns lanes off only along `limiting`.
    pub fn mask_of(&self, b: &mut Builder, dims: &[usize], limiting: &[usize]) -> Option<Value> {
        let bound = |dim| if limiting.contains(dim) { self.axes[*dim].active } else { WHOLE };
        let bounds: Mixeds = dims.iter().map(bound).collect();
        bounds.iter().any(|&bound| bound != WHOLE).then_some(())?;
        let mut known = self.masks.borrow_mut();
        let entry = known.entry((self.ty(dims, Type::I1), bounds));
        Some(*entry.or_insert_with_key(|(ty, bounds)| vector::create_mask(b, bounds, *ty)))
    }

    /// Every position in `dims`, in row-major order, if there are at most `limit`.
    pub fn positions(&self, dims: &[usize], limit: usize) -> Option<Vec<Vec<i64>>> {
        self.shape(dims).iter().try_fold(vec![vec![]], |outer, extent| {
            (!extent.scalable && outer.len() * extent.size as usize <= limit).then_some(())?;
            let extend = |outer: &Vec<i64>, at| [&outer[..], &[at]].concat();
            Some(outer.iter().flat_map(|o| (0..extent.size).map(move |at| extend(o, at))).collect())
        })
    }

    /// `lanes` laid out over `dims`, which may leave out only its dims of one lane.
    pub fn arrange(&self, b: &mut Builder, lanes: &Wide, dims: &[usize]) -> Value {
        let ty = self.ty(dims, b.ty(lanes.value).element());
        if lanes.dims[..] == *dims {
            return lanes.value;
        }
        if let Some(bits) = b.constant(lanes.value).and_then(|constant| constant.splat_bits()) {
            return arith::splat(b, bits, ty);
        }
        if dims.is_empty() {
            return lane(b, lanes, |_| 0);
        }
        if !lanes.dims.is_empty() && self.wide(&lanes.dims) == self.wide(dims) {
            return vector::shape_cast(b, lanes.value, ty);
        }
        let kept: Dims = lanes.dims.iter().copied().filter(|dim| dims.contains(dim)).collect();
        let source = self.arrange(b, lanes, &kept);
        let places: Dims =
            kept.iter().filter_map(|dim| dims.iter().position(|d| d == dim)).collect();
        vector::spread(b, source, &places, &self.shape(dims))
    }
}

/// The scalar that `lanes` has where each loop is at the lane that `position` gives for it.
pub fn lane(b: &mut Builder, lanes: &Wide, position: impl Fn(usize) -> i64) -> Value {
    let position: Mixeds = lanes.dims.iter().map(|&dim| position(dim).into()).collect();
    if position.is_empty() { lanes.value } else { vector::extract(b, lanes.value, &position) }
}
