//! One vector's worth of an iteration space, and the loops that visit them all.

use std::cell::RefCell;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::analysis::bounds::{self, Bounds, lane_count};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector::{self, Extent, Extents, WHOLE};
use crate::dialects::{affine, scf};
use crate::ir::{AffineExpr, Builder, Mixed, Mixeds, Point, Type, Value, Values};

/// Loops of the iteration space, by position.
pub(super) type Dims = SmallVec<[usize; 4]>;

/// A value at each point of a tile: a vector with a dim for each of `dims`, in that order, or a
/// scalar if there are none. It is the same all along the other loops.
#[derive(Clone)]
pub(super) struct Lanes {
    pub value: Value,
    pub dims: Dims,
}

impl Lanes {
    pub fn uniform(value: Value) -> Self {
        Self { value, dims: Dims::new() }
    }
}

/// One loop, within a tile.
#[derive(Clone, Copy)]
pub(super) struct Axis {
    pub extent: Extent,
    /// The iteration that lane 0 stands for.
    pub offset: Mixed,
    /// How many lanes are on, or [`WHOLE`].
    pub active: Mixed,
}

#[derive(Default)]
pub(super) struct Tile {
    pub axes: Vec<Axis>,
    /// The masks built so far, by type and bounds. A tile's code is all in one block.
    masks: RefCell<FxHashMap<(Type, Mixeds), Value>>,
}

impl Tile {
    pub fn is_unit(&self, dim: usize) -> bool {
        self.axes[dim].extent == Extent::UNIT
    }

    pub fn is_partial(&self, dim: usize) -> bool {
        self.axes[dim].active != WHOLE
    }

    pub fn shape(&self, dims: &[usize]) -> Extents {
        dims.iter().map(|&dim| self.axes[dim].extent).collect()
    }

    /// The type of [`Lanes`] over `dims`.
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
    pub fn arrange(&self, b: &mut Builder, lanes: &Lanes, dims: &[usize]) -> Value {
        let ty = self.ty(dims, b.ty(lanes.value).element());
        let wide =
            |dims: &[usize]| dims.iter().copied().filter(|&d| !self.is_unit(d)).collect::<Dims>();
        if lanes.dims[..] == *dims {
            return lanes.value;
        }
        if dims.is_empty() {
            return lane(b, lanes, |_| 0);
        }
        if !lanes.dims.is_empty() && wide(&lanes.dims) == wide(dims) {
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
pub(super) fn lane(b: &mut Builder, lanes: &Lanes, position: impl Fn(usize) -> i64) -> Value {
    let position: Mixeds = lanes.dims.iter().map(|&dim| position(dim).into()).collect();
    if position.is_empty() { lanes.value } else { vector::extract(b, lanes.value, &position) }
}

/// Builds one tile from the tensors carried so far, and gives their next versions.
type TileBody<'a> = dyn FnMut(&mut Builder, &Tile, &[Value]) -> Result<Values> + 'a;

/// An iteration space, and the vector shape to cover it with.
pub(super) struct Space<'a> {
    pub sizes: &'a [Mixed],
    pub extents: &'a [Extent],
    /// Whether the tile's code may run only if some lane is on.
    pub needs_work: bool,
}

/// What is known of one loop's trip count.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    /// It fills exactly one vector.
    Exact,
    /// It takes at most one vector.
    Within { nonempty: bool },
    /// It may take several vectors; `even` if the last is full.
    Beyond { even: bool },
}

impl Space<'_> {
    pub fn each_tile(
        &self,
        b: &mut Builder,
        inits: &[Value],
        body: &mut TileBody,
    ) -> Result<Values> {
        if self.sizes.iter().any(|&size| b.constant_int(size) == Some(0)) {
            return Ok(inits.into());
        }
        let mut fits = self.fits(b);
        let mut has_work = None;
        for (dim, fit) in fits.iter_mut().enumerate() {
            if self.needs_work && *fit == (Fit::Within { nonempty: false }) {
                let test = arith::compare(b, self.sizes[dim], CmpIPredicate::Sgt, 0);
                has_work = Some(has_work.map_or(test, |all| b.value(&arith::ANDI, &[all, test])));
                *fit = Fit::Within { nonempty: true };
            }
        }
        let tile = &mut Tile::default();
        let Some(has_work) = has_work else { return self.nest(b, &fits, tile, inits, body) };
        let (mut outcome, types) = (Ok(()), b.types(inits));
        let work = |b: &mut Builder| {
            or_unchanged(self.nest(b, &fits, tile, inits, body), inits, &mut outcome)
        };
        let guard = scf::If::create(b, has_work, &types, work, |_| inits.into());
        outcome.map(|()| b.results(guard).into())
    }

    fn fits(&self, b: &Builder) -> Vec<Fit> {
        let facts = match b.point {
            Point::Before(op) => Bounds::at(b, op),
            Point::End(_) => Bounds::new(b),
        };
        let fit = |(&size, &extent): (&Mixed, &Extent)| {
            let (size, lanes) = (bounds::sum(b, size), lane_count(extent));
            if !facts.at_most(&size, &lanes) {
                let mut factors = size.terms().iter().map(|term| term.1).chain([size.constant]);
                Fit::Beyond { even: !extent.scalable && factors.all(|f| f % extent.size == 0) }
            } else if facts.at_most(&lanes, &size) {
                Fit::Exact
            } else {
                Fit::Within { nonempty: facts.at_most(&1.into(), &size) }
            }
        };
        self.sizes.iter().zip(self.extents).map(fit).collect()
    }

    /// Builds the loops that `tile` has no axis for yet.
    fn nest(
        &self,
        b: &mut Builder,
        fits: &[Fit],
        tile: &mut Tile,
        carried: &[Value],
        body: &mut TileBody,
    ) -> Result<Values> {
        let dim = tile.axes.len();
        let Some(&fit) = fits.get(dim) else { return body(b, tile, carried) };
        let (size, extent) = (self.sizes[dim], self.extents[dim]);
        let Fit::Beyond { even } = fit else {
            let one_lane_on = extent == Extent::UNIT && fit == Fit::Within { nonempty: true };
            let active = if fit == Fit::Exact || one_lane_on { WHOLE } else { size };
            tile.axes.push(Axis { extent, offset: 0.into(), active });
            return self.nest(b, fits, tile, carried, body);
        };
        let (mut outcome, step) = (Ok(()), extent.lanes(b));
        let over_dim = scf::For::create(b, 0.into(), size, step, carried, |b, start, carried| {
            let [step_, size_, start_] = [0, 1, 2].map(AffineExpr::Dim);
            let offset = start.into();
            let active = match even {
                true => WHOLE,
                false => affine::min(b, &[step_, size_ - start_], &[step, size, offset]),
            };
            tile.axes.push(Axis { extent, offset, active });
            or_unchanged(self.nest(b, fits, tile, carried, body), carried, &mut outcome)
        });
        outcome.map(|()| b.results(over_dim).into())
    }
}

/// Carries an error out of a region builder, which has to yield something all the same.
fn or_unchanged(next: Result<Values>, carried: &[Value], outcome: &mut Result<()>) -> Values {
    next.unwrap_or_else(|error| {
        *outcome = Err(error);
        carried.into()
    })
}
