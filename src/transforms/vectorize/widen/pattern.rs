//! Static patterns: accesses in which each lane's distance from a common start is known now, as in
//! a reversal, a stride, a channel of interleaved pixels, or `i / 2`.
//!
//! The lanes' elements lie in a box, the *hull*. A load reads the hull and shuffles it. Since each
//! subscript is in bounds in each lane that is on, so is the box that those lanes span: its mask
//! may take in the gaps between them, but no more. Short last dims count as whole, so that the
//! channels of a pixel share one contiguous read.

use super::access::{LONG_ROW, Rows};
use super::subscripts::{MOST_TABULATED, Separated};
use super::{Axis, Dims, Wide, Widener};
use crate::analysis::effects;
use crate::dialects::vector::{self, Shuffle, WHOLE, Window};
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::{self, Const, Dim};
use crate::ir::{AffineMap, Builder, Ir, Mixed, Mixeds, Point, Traits, Type, Value, Values};

/// The most elements that the short last dims of a source have together.
const LARGEST_PIXEL: i64 = 16;
/// A hull with more elements than this for each lane costs more than a gather.
const SPARSEST: i64 = 16;
/// The most lanes that may share an element under a mask that is not a box.
const MOST_SHARERS: usize = 8;

/// One dim of a hull.
#[derive(Clone)]
pub struct Side {
    /// The subscript, as `uniform + lanes`.
    pub uniform: AffineExpr,
    lanes: AffineExpr,
    /// The least and the greatest of `lanes`, or the ends of a whole dim.
    pub span: (i64, i64),
    is_whole: bool,
    /// The span is made of whole groups of this many elements.
    group: i64,
}

impl Side {
    pub fn length(&self) -> i64 {
        self.span.1 - self.span.0 + 1
    }
}

#[derive(Clone)]
pub struct Pattern {
    pub source: Value,
    pub sides: Vec<Side>,
    /// The loops along which the subscripts vary.
    pub dims: Dims,
}

impl Pattern {
    /// The hull's dims that its vector has.
    fn kept(&self) -> impl Iterator<Item = usize> {
        let last = self.sides.len() - 1;
        (0..=last)
            .filter(move |&at| self.sides[at].length() > 1 || self.sides[at].is_whole || at == last)
    }

    pub fn size(&self) -> usize {
        self.sides.iter().map(Side::length).product::<i64>() as usize
    }
}

/// The vector of type `ty` whose lanes, in row-major order, are `picks` of those of `sources`.
pub fn shuffle(b: &mut Builder, sources: [Value; 2], picks: &[i64], ty: Type) -> Value {
    let [first, second] = sources.map(|source| {
        let lanes = b.ty(source).shape().iter().product();
        vector::shape_cast(b, source, Type::vector(&[lanes], ty.element()))
    });
    let picked = Shuffle::build(b, first, second, picks).vector(b);
    vector::shape_cast(b, picked, ty)
}

impl Widener<'_> {
    /// The pattern of `subscripts`, if they have one and it is the best way to reach them.
    pub(super) fn pattern(
        &self,
        ir: &Ir,
        source: Value,
        subscripts: &[AffineExpr],
        rows: &Rows,
    ) -> Option<Pattern> {
        let dims = self.varying_dims(subscripts);
        let lanes = self.tile.positions(&dims, MOST_TABULATED)?.len() as i64;
        (self.wants_pattern(ir.ty(source), subscripts, rows)
            && ir.ty(source).element() != Type::I1)
            .then_some(())?;
        let side = |subscript| {
            let Separated { uniform, lanes } = self.separated(subscript)?;
            let span = self.span(&lanes).filter(|span| span.1.checked_sub(span.0).is_some())?;
            Some(Side { uniform, lanes, span, is_whole: false, group: 1 })
        };
        let mut sides: Vec<Side> = subscripts.iter().map(side).collect::<Option<_>>()?;
        let (first, mut pixel) = (sides.iter().position(|side| side.length() > 1)?, 1i64);
        for (side, &size) in sides.iter_mut().zip(ir.ty(source).shape()).skip(first + 1).rev() {
            pixel = pixel.saturating_mul(size);
            let is_inside = side.uniform == Const(0) && side.span.0 >= 0 && side.span.1 < size;
            if !is_inside || pixel > LARGEST_PIXEL {
                break;
            }
            (side.span, side.is_whole) = ((0, size - 1), true);
        }
        let size = sides.iter().try_fold(1i64, |size, side| size.checked_mul(side.length()))?;
        let row = sides.iter().rfind(|side| !side.is_whole)?;
        let is_dense = ir.ty(source).strided().is_none_or(|it| it.strides.last() == Some(&1));
        let pixel: i64 = sides.iter().filter(|side| side.is_whole).map(Side::length).product();
        (size <= SPARSEST * lanes && (row.length() > 1 || pixel >= LONG_ROW) && is_dense)
            .then_some(Pattern { source, sides, dims })
    }

    pub(super) fn hull(&self, b: &mut Builder, pattern: &Pattern) -> Window {
        let start = |side: &Side| self.at(b, &(side.uniform.clone() + side.span.0), |_| 0);
        let indices: Values = pattern.sides.iter().map(start).collect();
        let shape: Vec<i64> = pattern.kept().map(|at| pattern.sides[at].length()).collect();
        let ty = Type::vector(&shape, b.ty(pattern.source).element());
        let map = AffineMap::of_dims(indices.len(), pattern.kept());
        Window { map, ..Window::minor(pattern.source, &indices, ty) }
    }

    /// For each lane of `dims`, its place in the box of `sides`, in row-major order.
    pub(super) fn places(&self, sides: &[Side], dims: &[usize]) -> Option<Vec<i64>> {
        let step = |outer: AffineExpr, side: &Side| {
            outer * side.length() + side.lanes.clone() - side.span.0
        };
        self.table(&sides.iter().fold(Const(0), step), dims)
    }

    /// `pattern` with its row grown to whole groups of its stride, if the source is made of such.
    /// Reads of different members of a group then share their loads.
    fn in_whole_groups(&self, b: &Builder, pattern: &Pattern) -> Option<Pattern> {
        let (mut grown, length) = (pattern.clone(), *b.ty(pattern.source).shape().last()?);
        let row = grown.sides.last_mut().filter(|row| !row.is_whole)?;
        let &[(Dim(_), stride @ 2..=SPARSEST)] = row.lanes.linear().terms() else { return None };
        let is_grouped =
            length > 0 && length % stride == 0 && self.is_multiple(b, &row.uniform, stride);
        let rises =
            pattern.sides.iter().all(|side| side.lanes.linear().terms().iter().all(is_rising_term));
        (is_grouped && rises && self.predicate.is_none() && !may_race(b, pattern.source))
            .then_some(())?;
        let start = |at: i64| at - at.rem_euclid(stride);
        (row.span, row.group) = ((start(row.span.0), start(row.span.1) + stride - 1), stride);
        Some(grown)
    }

    pub(super) fn read_pattern(&self, b: &mut Builder, pattern: &Pattern) -> Option<Wide> {
        let grown = self.in_whole_groups(b, pattern);
        let pattern = grown.as_ref().unwrap_or(pattern);
        let (places, hull) = (self.places(&pattern.sides, &pattern.dims)?, self.hull(b, pattern));
        let mask = if may_race(b, pattern.source) {
            Some(self.exact_mask(b, pattern, &hull, false)?)
        } else if let Some(bounds) = self.rising_bounds(b, pattern) {
            let is_partial = bounds.iter().any(|&bound| bound != WHOLE);
            is_partial.then(|| vector::create_mask(b, &bounds, hull.mask_type()))
        } else {
            Some(self.exact_mask(b, pattern, &hull, true)?)
        };
        let elements = self.read_under(b, &hull, mask);
        let ty = self.tile.ty(&pattern.dims, hull.ty.element());
        Some(Wide { value: shuffle(b, [elements; 2], &places, ty), dims: pattern.dims.clone() })
    }

    /// The bounds of the hull's mask, if the lanes that are on reach a leading part of each dim.
    fn rising_bounds(&self, b: &mut Builder, pattern: &Pattern) -> Option<Mixeds> {
        self.predicate.is_none().then_some(())?;
        let bound = |at: usize| {
            let side = &pattern.sides[at];
            let dims = self.varying_dims(std::slice::from_ref(&side.lanes));
            if side.is_whole || !dims.iter().any(|&dim| self.tile.is_partial(dim)) {
                return Some(WHOLE);
            }
            let is_rising = side.lanes.linear().terms().iter().all(is_rising_term)
                || dims.len() == 1 && self.table(&side.lanes, &dims)?.is_sorted();
            let last = |axis: &Axis| match axis.active {
                WHOLE => Mixed::from(axis.extent.size - 1),
                active => affine::min(b, &[Dim(0) - 1, Const(axis.extent.size - 1)], &[active]),
            };
            let lasts: Mixeds = self.tile.axes.iter().filter(|_| is_rising).map(last).collect();
            let count = (side.lanes.clone() + (1 - side.span.0)).ceil_div(side.group) * side.group;
            is_rising.then(|| affine::apply(b, count, &lasts))
        };
        pattern.kept().map(bound).collect()
    }

    /// The mask of the elements that live lanes name; `with_gaps`, also of those between them.
    fn exact_mask(
        &self,
        b: &mut Builder,
        pattern: &Pattern,
        hull: &Window,
        with_gaps: bool,
    ) -> Option<Value> {
        let dims = self.with_predicate(&pattern.dims);
        let outer = pattern.sides.iter().filter(|side| !(with_gaps && side.is_whole));
        let outer: Vec<Side> = outer.cloned().collect();
        // The lanes of each element of the box, whose whole dims may be left out.
        let mut sharers = vec![vec![]; outer.iter().map(Side::length).product::<i64>() as usize];
        let own: Vec<AffineExpr> = outer.iter().map(|side| side.lanes.clone()).collect();
        let dims: Dims =
            self.varying_dims(&own).into_iter().filter(|dim| dims.contains(dim)).collect();
        let places = self.places(&outer, &dims)?;
        places.iter().zip(0..).for_each(|(&place, lane)| sharers[place as usize].push(lane));
        let layers = sharers.iter().map(Vec::len).max().filter(|&most| most <= MOST_SHARERS)?;

        let live = self.live(b, &dims);
        let live = live.unwrap_or_else(|| arith::int(b, 1, self.tile.ty(&dims, Type::I1)));
        let (off, pixel) = (arith::zero(b, b.ty(live)), pattern.size() / sharers.len());
        let mut any_of = |sharers: Vec<&Vec<i64>>| {
            let layer = |layer: usize| {
                let pick = |lanes: &&Vec<i64>| {
                    let lane = lanes.get(layer).or(lanes.last()).copied();
                    std::iter::repeat_n(lane.unwrap_or(places.len() as i64), pixel)
                };
                let picks: Vec<i64> = sharers.iter().flat_map(pick).collect();
                shuffle(b, [live, off], &picks, hull.mask_type())
            };
            let masks: Values = (0..layers).map(layer).collect();
            masks.into_iter().reduce(|any, mask| b.value(&arith::ORI, &[any, mask]))
        };
        let is_line = outer.iter().filter(|side| side.length() > 1).count() == 1;
        if !(with_gaps && is_line && sharers.iter().any(Vec::is_empty)) {
            return any_of(sharers.iter().collect());
        }
        // A gap exists if the elements on both sides of it do.
        let named = |lanes: &&Vec<i64>| !lanes.is_empty();
        let before = (0..sharers.len()).filter_map(|at| sharers[..=at].iter().rfind(named));
        let after = (0..sharers.len()).filter_map(|at| sharers[at..].iter().find(named));
        let sides = [any_of(before.collect())?, any_of(after.collect())?];
        Some(b.value(&arith::ANDI, &sides))
    }
}

fn is_rising_term((atom, factor): &(AffineExpr, i64)) -> bool {
    atom.as_dim().is_some() && *factor > 0
}

/// Whether another thread may be writing the elements between those that are read from `source`.
fn may_race(b: &Builder, source: Value) -> bool {
    let place = match b.point {
        Point::Before(op) => Some(op),
        Point::End(block) => b.block_owner(block),
    };
    let writes_it = |outer| {
        let mut effects = effects::effects(b, outer);
        effects.any(|effect| effect.changes_memory() && effect.may_touch(b, source))
    };
    b.ty(source).is_memref()
        && place
            .into_iter()
            .flat_map(|op| b.ancestry(op))
            .any(|outer| b.has(outer, Traits::PARALLEL) && writes_it(outer))
}
