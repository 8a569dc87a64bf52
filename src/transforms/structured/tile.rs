//! Cutting an op into tiles: in loops, on threads, or into two parts.

use super::arguments::{completed_order, one_for_each_loop};
use super::nest::{Level, Nest};
use super::order::Step;
use super::reach::{Cut, clamped};
use super::tileable::{Tileable, working_op};
use crate::diagnostic::Result;
use crate::dialects::{affine, arith, shaped, vector};
use crate::ir::AffineExpr::{Const, Dim};
use crate::ir::{Builder, Ir, Mixed, Op, Type, Value, Values};
use crate::transforms::motion::make_available;
use crate::transforms::tidy::tidily;

/// The op that computes one tile, and the loops around it, outermost first.
pub struct Tiled {
    pub op: Op,
    pub loops: Vec<Op>,
}

/// How long the tiles are along one loop. Zero in any form leaves the loop whole.
#[derive(Clone, Copy)]
pub enum TileSize {
    Fixed(Mixed),
    /// This many times vscale.
    Scalable(i64),
    /// Whatever gives at most this many tiles.
    Count(Mixed),
}

impl From<Mixed> for TileSize {
    fn from(size: Mixed) -> Self {
        Self::Fixed(size)
    }
}

/// The loops that walk over the tiles.
#[derive(Clone, Copy)]
pub enum Schedule<'a> {
    /// One `scf.for` for each tiled loop: those listed first, then the others in order.
    Sequential(&'a [usize]),
    /// One `scf.forall`.
    Parallel,
}

/// Tiles with one `scf.for` for each size that is not 0.
pub fn tile(ir: &mut Ir, op: Op, sizes: &[Mixed]) -> Result<Tiled> {
    let sizes: Vec<TileSize> = sizes.iter().map(|&size| size.into()).collect();
    tile_with(ir, op, &sizes, Schedule::Sequential(&[]))
}

pub fn tile_with(ir: &mut Ir, op: Op, sizes: &[TileSize], schedule: Schedule) -> Result<Tiled> {
    tidily(ir, |ir| {
        let mut whole = Tileable::of(ir, op)?;
        let order = if let Schedule::Sequential(order) = schedule { order } else { &[] };
        let levels = levels(ir, &whole, sizes, order)?;
        if levels.is_empty() {
            return Ok(Tiled { op, loops: vec![] });
        }
        let steps: Vec<Step> = levels.iter().map(|level| level.as_step(ir)).collect();
        match schedule {
            Schedule::Sequential(_) => whole.allow_sequence(ir, &steps)?,
            Schedule::Parallel => whole
                .allow_parallel(ir, &steps.iter().map(|step| step.along).collect::<Vec<_>>())?,
        }
        let mut tile = op;
        let mut nest = Nest {
            levels: &levels,
            rank: whole.loops,
            depends: &|init, along| whole.inits[init].depends_on(along),
            part: &|b, cuts, init| whole.span(b, &whole.inits[init], cuts).into(),
            body: &mut |b, cuts, parts| {
                tile = whole.build(b, cuts, parts);
                b.results(tile).into()
            },
        };
        let built = if let Schedule::Parallel = schedule {
            nest.parallel(&mut ir.before(op), &whole.init_values())
        } else {
            nest.sequential(&mut ir.before(op), &whole.init_values())
        };
        let tile = working_op(ir, tile);
        ir.forward(op, &[tile]);
        ir.replace(op, &built.results);
        Ok(Tiled { op: tile, loops: built.loops })
    })
}

/// The loops over tiles, with their bounds built before the op.
pub(super) fn levels(
    ir: &mut Ir,
    whole: &Tileable,
    sizes: &[TileSize],
    order: &[usize],
) -> Result<Vec<Level>> {
    let sizes = one_for_each_loop(ir, whole.op, sizes, whole.loops, TileSize::Fixed(0.into()))?;
    let mut levels = vec![];
    for along in completed_order(ir, whole.op, order, whole.loops)? {
        let given = match sizes[along] {
            TileSize::Fixed(size) | TileSize::Count(size) => usable_size(ir, whole.op, size)?,
            TileSize::Scalable(lanes) => usable_size(ir, whole.op, lanes.into())?,
        };
        if given == Mixed::Static(0) {
            continue;
        }
        let b = &mut ir.before(whole.op);
        let extent = whole.extent(b, along);
        let step = match sizes[along] {
            TileSize::Scalable(lanes) => {
                let factors =
                    [b.value_as(vector::Vscale::DEF, &[], Type::INDEX), arith::index(b, lanes)];
                b.value(&arith::MULI, &factors).into()
            }
            // A loop with a step below 1 would never end, whatever the size turns out to be.
            TileSize::Fixed(_) => at_least_one(b, given),
            TileSize::Count(_) => {
                let count = at_least_one(b, given);
                affine::max(b, &[Dim(0).ceil_div(Dim(1)), Const(1)], &[extent, count])
            }
        };
        levels.push(Level { along, extent, step });
    }
    whole.check_cuts(ir, &levels.iter().map(|it| it.along).collect::<Vec<_>>())?;
    Ok(levels)
}

fn at_least_one(b: &mut Builder, size: Mixed) -> Mixed {
    affine::max(b, &[Dim(0), Const(1)], &[size])
}

/// `size`, once it is known not to be a negative constant and is available at `op`.
pub(super) fn usable_size(ir: &mut Ir, op: Op, size: Mixed) -> Result<Mixed> {
    match ir.mixed(size) {
        Mixed::Static(known @ ..0) => {
            Err(ir.error(op, format!("a size cannot be negative, but got {known}")))
        }
        Mixed::Dynamic(value) if !ir.ty(value).is_index() || !make_available(ir, &[value], op) => {
            Err(ir.error(op, "a size must be an index that is known before the op runs"))
        }
        size => Ok(size),
    }
}

/// Where [`split`] cuts.
#[derive(Clone, Copy)]
pub enum SplitPoint {
    /// After this many positions, or at the end if there are fewer.
    After(Mixed),
    /// At the last multiple of this.
    Multiple(i64),
}

/// Cuts loop `along` of `op` in two. A part that is known to be empty is left out.
pub fn split(ir: &mut Ir, op: Op, along: usize, point: SplitPoint) -> Result<[Option<Op>; 2]> {
    tidily(ir, |ir| {
        let mut whole = Tileable::of(ir, op)?;
        if along >= whole.loops {
            return Err(ir.error(op, format!("`{}` has no loop {along}", ir.name(op))));
        }
        let extent = whole.extent(&mut ir.before(op), along);
        let point = match point {
            SplitPoint::After(count) => {
                let count = usable_size(ir, op, count)?;
                clamped(&mut ir.before(op), Dim(0), &[count], extent)
            }
            SplitPoint::Multiple(..=0) => return Err(ir.error(op, "the multiple must be positive")),
            SplitPoint::Multiple(n) => {
                affine::apply(&mut ir.before(op), Dim(0).floor_div(n) * n, &[extent])
            }
        };
        let rest = affine::sub(&mut ir.before(op), extent, point);
        match (point, rest) {
            (_, Mixed::Static(0)) => return Ok([Some(op), None]),
            (Mixed::Static(0), _) => return Ok([None, Some(op)]),
            _ => {}
        }
        whole.check_cuts(ir, &[along])?;
        whole.allow_sequence(ir, &[Step { along, size: None }])?;
        let (mut outputs, b) = (whole.init_values(), &mut ir.before(op));
        let parts = [Cut::first(point), Cut { offset: point, size: rest }].map(|cut| {
            let mut cuts = vec![None; whole.loops];
            cuts[along] = Some(cut);
            update_part(b, &whole, &cuts, &mut outputs)
        });
        outputs.truncate(ir.results(op).len());
        ir.forward(op, &parts);
        ir.replace(op, &outputs);
        Ok(parts.map(Some))
    })
}

/// Builds one tile that updates its part of `outputs`.
fn update_part(
    b: &mut Builder,
    whole: &Tileable,
    cuts: &[Option<Cut>],
    outputs: &mut [Value],
) -> Op {
    let slices: Vec<_> = whole.inits.iter().map(|init| whole.slice(b, init, cuts)).collect();
    let take = |(&output, slice): (&Value, &Option<_>)| {
        slice.as_ref().map_or(output, |slice| shaped::extract_slice(b, output, slice))
    };
    let parts: Values = outputs.iter().zip(&slices).map(take).collect();
    let tile = whole.build(b, cuts, &parts);
    for (at, result) in Values::from_slice(b.results(tile)).into_iter().enumerate() {
        let slice = slices[at].as_ref();
        outputs[at] =
            slice.map_or(result, |slice| shaped::insert_slice(b, result, outputs[at], slice));
    }
    tile
}
