//! The loops that cover an iteration space with tiles of one vector each.

use crate::analysis::bounds::{self, Bounds, lane_count};
use crate::diagnostic::Result;
use crate::dialects::arith::{self, CmpIPredicate};
use crate::dialects::vector::{Extent, WHOLE};
use crate::dialects::{affine, scf};
use crate::ir::{AffineExpr, Builder, Mixed, Point, Value, Values};
use crate::transforms::vectorize::widen::{Axis, Tile};

/// Builds one tile from the tensors carried so far, and gives their next versions.
type TileBody<'a> = dyn FnMut(&mut Builder, &Tile, &[Value]) -> Result<Values> + 'a;

/// An iteration space, and the vector shape to cover it with.
pub struct Space<'a> {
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
            // An access may take a loop of one lane for a scalar subscript, which no mask covers.
            let needs_work = self.needs_work || self.extents[dim] == Extent::UNIT;
            if needs_work && *fit == (Fit::Within { nonempty: false }) {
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
            let active = if fit == Fit::Exact || extent == Extent::UNIT { WHOLE } else { size };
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
