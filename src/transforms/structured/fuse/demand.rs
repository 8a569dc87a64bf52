//! What a loop asks of a producer, and where one tile of the producer can serve several requests.

use super::Goal;
use crate::analysis::bounds;
use crate::analysis::bounds::{Bounds, is_whole_dim};
use crate::dialects::affine;
use crate::dialects::scf::Loop;
use crate::dialects::shaped::Slice;
use crate::ir::{Ir, Mixed, Op, Value};
use crate::transforms::hoist::surely_runs;
use crate::transforms::motion::make_available;
use crate::transforms::structured::order;
use crate::transforms::structured::reach::Cut;
use crate::transforms::structured::tileable::Tileable;

/// Slices at most this far apart, such as the taps of a stencil, come from one larger tile.
const NEAR: i64 = 32;

/// A tile of a producer, and the op before which it is to be computed.
#[derive(Clone)]
pub struct Demand {
    pub cuts: Vec<Option<Cut>>,
    pub anchor: Op,
}

impl Demand {
    /// The least tile that gives `slice` of the init at position `init`. It is whole along dims
    /// that the op cannot be cut in.
    pub fn for_slice(ir: &Ir, whole: &Tileable, init: usize, slice: &Slice, anchor: Op) -> Self {
        let (output, mut cuts) = (&whole.inits[init], vec![None; whole.loops]);
        for (dim, reach) in output.reach.iter().enumerate() {
            let Some(along) = reach.as_loop() else { continue };
            let is_alone = output.reach.iter().filter(|it| it.depends_on(along)).count() == 1;
            if is_alone
                && ir.cast(whole.op).is_none_or(|op| order::is_separable(ir, op, along))
                && ir.constant_int(slice.strides[dim]) == Some(1)
                && !is_whole_dim(ir, output.value, dim, slice)
                && whole.check_cuts(ir, &[along]).is_ok()
            {
                cuts[along] = Some(Cut { offset: slice.offsets[dim], size: slice.sizes[dim] });
            }
        }
        Self { cuts, anchor }
    }

    /// Moves the anchor out of the loops that the tile does not depend on, but not out of the goal.
    pub fn hoist(&mut self, ir: &mut Ir, whole: &Tileable, goal: Goal) {
        // The target itself asks for its start values, which are still outside it.
        let is_in_target = self.anchor != goal.target && ir.contains(goal.target, self.anchor);
        let floor = if is_in_target { goal.target } else { goal.scope.0 };
        let bounds = self.cuts.iter().flatten().flat_map(|cut| [cut.offset, cut.size]);
        let values: Vec<Value> = bounds.filter_map(Mixed::as_value).collect();
        while let Some(around) =
            ir.parent(self.anchor).filter(|&it| it != floor && ir.is::<Loop>(it))
            && (surely_runs(ir, Loop(around)) || self.is_inside(ir, whole, around))
            && make_available(ir, &values, around)
        {
            self.anchor = around;
        }
    }

    /// Whether the tile lies within the producer at `place`, even if nothing then asks for it.
    fn is_inside(&self, ir: &Ir, whole: &Tileable, place: Op) -> bool {
        let known = Bounds::at(ir, place);
        whole.inits.iter().all(|init| {
            init.reach.iter().enumerate().all(|(dim, reach)| {
                let Some(cut) = reach.as_loop().and_then(|along| self.cuts[along]) else {
                    return true;
                };
                let [offset, size] = [cut.offset, cut.size].map(|it| bounds::sum(ir, it));
                known.is_defined(&offset)
                    && known.is_defined(&size)
                    && known.is_nonnegative(&offset)
                    && known.is_nonnegative(&size)
                    && known.at_most(&(offset + size), &bounds::dim(ir, init.value, dim))
            })
        })
    }

    /// How far `other` sticks out before and after this tile along each loop, if this one, made
    /// that much larger, can serve it.
    pub fn growth_for(&self, ir: &Ir, other: &Self) -> Option<Vec<(i64, i64)>> {
        let later = ir.ancestor_in(ir.block_of(self.anchor)?, other.anchor)?;
        let gap = |left: &[Mixed], right: &[Mixed]| {
            let total = |parts: &[Mixed]| {
                parts.iter().fold(bounds::Sum::from(0), |sum, &it| sum + bounds::sum(ir, it))
            };
            (total(left) - total(right)).as_const().map(|gap| gap.max(0)).filter(|&gap| gap <= NEAR)
        };
        let growth = self.cuts.iter().zip(&other.cuts).map(|pair| match pair {
            (None, _) => Some((0, 0)),
            (Some(own), Some(other)) => gap(&[own.offset], &[other.offset])
                .zip(gap(&[other.offset, other.size], &[own.offset, own.size])),
            (Some(_), None) => None,
        });
        let growth: Vec<(i64, i64)> = growth.collect::<Option<_>>()?;
        // What is asked for only under some condition may be out of bounds otherwise.
        let is_safe = later == other.anchor || growth.iter().all(|&sides| sides == (0, 0));
        (is_safe && !ir.is_before(later, self.anchor)).then_some(growth)
    }

    pub fn grow(&mut self, ir: &mut Ir, growth: &[(i64, i64)]) {
        let b = &mut ir.before(self.anchor);
        for (cut, &(before, after)) in self.cuts.iter_mut().zip(growth) {
            if let Some(cut) = cut.as_mut().filter(|_| before + after > 0) {
                cut.offset = affine::sub(b, cut.offset, before.into());
                cut.size = affine::add(b, cut.size, (before + after).into());
            }
        }
    }
}
