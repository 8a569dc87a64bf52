//! The number of lanes for each loop.

use crate::analysis::bounds::{self, Bounds};
use crate::diagnostic::Result;
use crate::dialects::vector::{Extent, Extents};
use crate::ir::{Ir, Mixed, Op};

/// The most lanes that a script may ask for, over all loops.
const MOST_LANES: i64 = 1 << 20;
/// An op of at most this many points becomes one vector when the sizes are left out.
const MOST_INFERRED_LANES: i64 = 4096;
/// In a larger op, loops up to this long are still taken whole.
const SHORT_LOOP: i64 = 16;

/// What the script asked for.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub sizes: Option<&'a [Extent]>,
    pub vector_bits: u32,
}

impl Request<'_> {
    /// The lanes for loops with these trip counts. Where it has to choose, the `contiguous` loop
    /// gets a register's worth.
    pub fn extents(&self, ir: &Ir, op: Op, trips: &[Mixed], contiguous: usize) -> Result<Extents> {
        let mut extents = self.given(ir, op, trips.len())?;
        if extents.iter().all(|extent| extent.size != 0) {
            return Ok(extents);
        }
        let facts = Bounds::at(ir, op);
        let longest = |&trip| Some(facts.upper(&bounds::sum(ir, trip))?.max(1));
        let longest: Vec<Option<i64>> = trips.iter().map(longest).collect();
        let mut open: Vec<usize> =
            (0..trips.len()).rev().filter(|&d| extents[d].size == 0).collect();
        open.sort_by_key(|&dim| dim != contiguous);

        let mut room = MOST_INFERRED_LANES / lane_count(&extents);
        let whole = open.iter().try_fold(1i64, |all, &dim| all.checked_mul(longest[dim]?));
        let all_fit = whole.is_some_and(|lanes| lanes <= room);
        let register = i64::from(self.vector_bits / widest_element(ir, op)).max(1);
        for dim in open {
            let lanes = match longest[dim] {
                Some(most) if all_fit || most <= SHORT_LOOP.min(room) => most,
                Some(most) if dim == contiguous && most <= 4 * register => most,
                _ if dim == contiguous => register,
                _ => 1,
            };
            room /= lanes;
            extents[dim] = Extent::fixed(lanes);
        }
        Ok(extents)
    }

    /// The sizes that were given, with 0 for the others.
    fn given(&self, ir: &Ir, op: Op, loops: usize) -> Result<Extents> {
        let Some(sizes) = self.sizes else {
            return Ok(Extents::from_elem(Extent::fixed(0), loops));
        };
        let (name, count) = (ir.name(op), sizes.len());
        if count != loops {
            let message = format!("`{name}` has {loops} loops, but {count} sizes were given");
            return Err(ir.error(op, message).help("give one size for each loop, or none at all"));
        }
        if sizes.iter().any(|extent| extent.size < i64::from(extent.scalable)) {
            return Err(ir.error(op, "a vector size must be positive, or 0 to have it chosen"));
        }
        if lane_count(sizes) > MOST_LANES {
            let message = format!("these sizes make vectors of more than {MOST_LANES} lanes");
            return Err(ir
                .error(op, message)
                .help("smaller sizes do: longer dims are looped over"));
        }
        Ok(sizes.into())
    }
}

fn lane_count(extents: &[Extent]) -> i64 {
    extents.iter().fold(1, |all, extent| all.saturating_mul(extent.size.max(1)))
}

fn widest_element(ir: &Ir, op: Op) -> u32 {
    let shaped = ir.operands(op).iter().map(|&operand| ir.ty(operand)).filter(|ty| ty.is_shaped());
    shaped.filter_map(|ty| ty.element().bits()).max().unwrap_or(32).max(8)
}
