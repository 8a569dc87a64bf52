//! Tile sizes that divide a loop without a partial tile.

use super::tileable::Tileable;
use crate::diagnostic::Result;
use crate::dialects::affine;
use crate::ir::AffineExpr::{Const, Dim};
use crate::ir::{Ir, Mixed, Op};
use crate::transforms::tidy::tidily;

/// `tile_counts` searches no further along one loop.
const MOST_TILES: i64 = 1 << 16;

/// Tiles of `low` up to `split`, then tiles of `high`, fill a loop.
pub struct MultitileSizes {
    pub low: Mixed,
    pub high: Mixed,
    pub split: Mixed,
}

fn extent(ir: &mut Ir, op: Op, along: usize, target: i64) -> Result<Mixed> {
    let whole = Tileable::of(ir, op)?;
    if along >= whole.loops || target <= 0 {
        return Err(ir.error(
            op,
            format!("this needs a positive size and one of the {} loops", whole.loops),
        ));
    }
    Ok(whole.extent(&mut ir.before(op), along))
}

/// Two sizes near `target`, both multiples of `divisor` and one `divisor` apart.
pub fn multitile_sizes(
    ir: &mut Ir,
    op: Op,
    along: usize,
    target: i64,
    divisor: i64,
) -> Result<MultitileSizes> {
    let extent = extent(ir, op, along, target.min(divisor))?;
    if extent.as_static().is_some_and(|extent| extent % divisor != 0) {
        return Err(ir.error(op, format!("{divisor} does not divide the size of loop {along}")));
    }
    let (b, units) = (&mut ir.before(op), Dim(0).floor_div(divisor));
    let tiles = affine::max(
        b,
        &[units.clone().ceil_div(Const(target).ceil_div(divisor)), Const(1)],
        &[extent],
    );
    let low = units.clone().floor_div(Dim(1)) * divisor;
    let short_tiles = Dim(1) - units.modulo(Dim(1));
    let [low, short_tiles] =
        [low, short_tiles].map(|expr| affine::apply(b, expr, &[extent, tiles]));
    let split = affine::apply(b, Dim(0) * Dim(1), &[low, short_tiles]);
    Ok(MultitileSizes { low, high: affine::add(b, low, divisor.into()), split })
}

/// Pairs of a tile size and the length that it covers: first `target`, then the powers of two
/// below it for what is left. Sizes that are known to cover nothing are left out.
pub fn continuous_tile_sizes(
    ir: &mut Ir,
    op: Op,
    along: usize,
    target: i64,
) -> Result<Vec<(i64, Mixed)>> {
    let mut rest = extent(ir, op, along, target)?;
    let smaller = |&size: &i64| (size > 1).then(|| 1 << (size - 1).ilog2());
    let (b, mut chunks) = (&mut ir.before(op), vec![]);
    for size in std::iter::successors(Some(target), smaller) {
        let covered = affine::apply(b, Dim(0).floor_div(size) * size, &[rest]);
        if covered != 0.into() {
            chunks.push((size, covered));
            rest = affine::sub(b, rest, covered);
        }
    }
    Ok(chunks)
}

/// How many tiles to cut each loop of `op` into, so that there are at most `threads`, all equal, and
/// their rows are multiples of `lanes` where the op's are. Inner loops are cut first.
pub fn tile_counts(ir: &mut Ir, op: Op, mut threads: i64, lanes: i64) -> Result<Vec<i64>> {
    let mut counts = vec![1; Tileable::of(ir, op)?.loops];
    for along in (0..counts.len()).rev() {
        let size = tidily(ir, |ir| extent(ir, op, along, threads.min(lanes)))?
            .as_static()
            .unwrap_or(1)
            .max(1);
        let is_last = along + 1 == counts.len();
        let units = if is_last && size % lanes == 0 { size / lanes } else { size };
        counts[along] =
            (1..=units.min(threads).min(MOST_TILES)).rfind(|count| units % count == 0).unwrap_or(1);
        threads /= counts[along];
    }
    Ok(counts)
}
