//! Reorders the iterations of a perfect nest: interchange and tiling.

use super::{Counted, Range, legalize};
use crate::analysis::{effects, reduction};
use crate::diagnostic::{Error, Result};
use crate::dialects::affine::AppliedMap;
use crate::dialects::scf::Loop;
use crate::ir::{AffineExpr, Builder, Ir, Mixed, Op, Point, Value, Values};

pub struct TiledNest {
    /// The outermost of the original loops, which now cover one tile.
    pub op: Op,
    /// The loops over the tiles, outermost first.
    pub loops: Vec<Op>,
}

/// Loops that hold nothing but the next loop and ops that may move freely.
struct Nest {
    loops: Vec<Counted>,
    /// The ops between the loops, in order.
    between: Vec<Op>,
}

impl Nest {
    fn new(ir: &mut Ir, op: Op, depth: usize) -> Result<Self> {
        let mut nest = Self { loops: vec![Counted::new(ir, op)?], between: vec![] };
        for level in 1..depth {
            let outer = nest.loops[level - 1];
            let inner = outer.only_inner(ir)?;
            for op in ir.body_ops(outer.body(ir)).into_iter().filter(|&op| op != inner.into()) {
                if !effects::is_speculatable(ir, op) || !ir.regions(op).is_empty() {
                    let message = format!(
                        "the nest is not perfect: `{}` stands between its loops",
                        ir.name(op)
                    );
                    return Err(ir.error(op, message));
                }
                nest.between.push(op);
            }
            if !outer.only_passes_to(ir, inner) {
                let message = "the nest is not perfect: its loops do not carry the same values";
                return Err(ir.error(inner, message));
            }
            nest.loops.push(inner);
        }
        Ok(nest)
    }

    fn inductions(&self, ir: &Ir) -> Values {
        self.loops.iter().map(|level| level.induction(ir)).collect()
    }

    /// Checks that the carried values do not depend on the order of the iterations.
    fn allow_reordering(&self, ir: &mut Ir) -> Result<()> {
        let outer = self.loops[0];
        for position in 0..ir.results(outer).len() {
            let reduction = reduction::require_carried(ir, outer.0, position)?;
            if !reduction.is_reorderable(ir, ir.ty(ir.results(outer)[position])) {
                let error =
                    ir.error(reduction.steps[0].input.op, "this would reorder a float reduction");
                return Err(error.help("allow that with `fastmath<reassoc>`"));
            }
            reduction.allow_reordering(ir);
        }
        Ok(())
    }

    /// Moves to `point` the ops between the loops that need nothing more from inside the nest.
    fn release(&mut self, ir: &mut Ir, point: Point) {
        let outer = self.loops[0];
        self.between.retain(|&op| {
            let is_ready = ir.operands(op).iter().all(|&value| !ir.is_defined_in(value, outer));
            if is_ready {
                ir.insert(op, point);
            }
            !is_ready
        });
    }

    /// The range of `level`, if it needs nothing more from inside the nest.
    fn free_range(&self, ir: &Ir, level: Counted) -> Result<Range> {
        let bounds = level.bound_operands(ir);
        if bounds.iter().any(|&value| ir.is_defined_in(value, self.loops[0])) {
            return Err(
                ir.error(level, "this loop would move out of one that its bounds depend on")
            );
        }
        Ok(level.range(ir))
    }

    /// Builds loops like `levels` around the innermost body, and gives their results.
    fn rebuild(&mut self, b: &mut Builder, levels: &[Counted], inits: &[Value]) -> Result<Values> {
        self.release(b.ir, b.point);
        let Some((&level, deeper)) = levels.split_first() else {
            let (innermost, point) = (self.loops[self.loops.len() - 1], b.point);
            let arguments = [&[innermost.induction(b)], inits].concat();
            return Ok(b.ir.inline_block(innermost.body(b.ir), &arguments, point));
        };
        let (range, is_affine) = (self.free_range(b, level)?, level.is_affine(b));
        let new = range.try_create_loop(b, is_affine, inits, |b, induction, carried| {
            b.ir.replace_uses(level.induction(b.ir), induction);
            self.rebuild(b, deeper, carried)
        })?;
        b.forward(level, &[new.0]);
        Ok(b.results(new).into())
    }
}

/// Makes loop `order[i]` of the nest at `op` its `i`th, and returns the new outermost loop.
/// Handles follow each loop to its new place.
pub fn interchange(ir: &mut Ir, op: Op, order: &[usize]) -> Result<Op> {
    if order.is_empty() || !(0..order.len()).all(|level| order.contains(&level)) {
        let message =
            format!("{order:?} is not an order of the loops 0 to {}", order.len().max(1) - 1);
        return Err(Error::new(message));
    }
    let mut nest = Nest::new(ir, op, order.len())?;
    let op = Op::from(nest.loops[0]);
    if order.is_sorted() {
        return Ok(op);
    }
    nest.allow_reordering(ir)?;
    let (outer, inductions) = (nest.loops[0], nest.inductions(ir));
    let permuted: Values = order.iter().map(|&level| inductions[level]).collect();
    outer.check_dependences(ir, |ir, dependences| {
        match dependences.against_order(&inductions, &permuted) {
            Some(broken) => Err(broken.refusal(ir, "would be reversed in this order")),
            None => Ok(()),
        }
    })?;
    let levels: Vec<Counted> = order.iter().map(|&level| nest.loops[level]).collect();
    let inits = outer.inits(ir);
    let results = nest.rebuild(&mut ir.before(op), &levels, &inits)?;
    ir.replace(op, &results);
    let outermost = ir.follow(levels[0].into())[0];
    legalize(ir, outermost)?;
    Ok(outermost)
}

/// Puts loops over tiles of `sizes` trips around the nest at `op`. A size of 0 leaves a loop whole.
pub fn tile(ir: &mut Ir, op: Op, sizes: &[Mixed]) -> Result<TiledNest> {
    let sizes = sizes.iter().map(|&size| ir.constant_int(size).filter(|&size| size >= 0));
    let Some(sizes) = sizes.collect::<Option<Vec<i64>>>() else {
        return Err(
            ir.error(op, "the tile sizes of a loop nest must be constants, and not negative")
        );
    };
    let depth = sizes.iter().rposition(|&size| size > 0).map_or(1, |last| last + 1);
    let mut nest = Nest::new(ir, op, depth)?;
    let op = Op::from(nest.loops[0]);
    let (outer, inductions) = (nest.loops[0], nest.inductions(ir));
    let tiled: Vec<(Counted, i64)> =
        nest.loops.iter().copied().zip(sizes).filter(|&(_, size)| size > 0).collect();
    if depth > 1 {
        nest.allow_reordering(ir)?;
        let moved: Values = tiled.iter().map(|(level, _)| level.induction(ir)).collect();
        outer.check_dependences(ir, |ir, dependences| {
            match dependences.against_tiling(&inductions, &moved) {
                Some(broken) => Err(broken.refusal(ir, "would be reversed between two tiles")),
                None => Ok(()),
            }
        })?;
    }
    nest.release(ir, Point::Before(op));
    let mut loops = vec![];
    let mut ranges = vec![];
    for &(level, size) in &tiled {
        let (range, step) =
            (nest.free_range(ir, level)?, level.step_times(&mut ir.before(op), size)?);
        let over_tiles = wrap(ir, outer.0, &Range { step, ..range.clone() }, level.is_affine(ir));
        let first = Mixed::from(over_tiles.inductions(ir)[0]);
        let tile_end = AppliedMap::over(&[AffineExpr::Dim(0) + AffineExpr::Dim(1)], &[first, step]);
        let clipped = (!range.comes_in_groups(ir, size)).then_some(&range.upper);
        let upper = AppliedMap::concat([&tile_end].into_iter().chain(clipped));
        ranges.push((level, Range { lower: first.into(), upper, step: range.step }));
        loops.push(over_tiles.0);
    }
    // Innermost first, since a loop that becomes an `scf.for` replaces the affine loops in it.
    for (level, range) in ranges.into_iter().rev() {
        level.set_range(ir, &range)?;
    }
    Ok(TiledNest { op: ir.follow(op)[0], loops })
}

/// Puts `inner` into a new loop through `range`, which carries its values.
fn wrap(ir: &mut Ir, inner: Loop, range: &Range, is_affine: bool) -> Loop {
    let (inits, results) = (inner.inits(ir), Values::from_slice(ir.results(inner)));
    let outer =
        range.create_loop(&mut ir.before(inner), is_affine, &inits, |_, _, _| results.clone());
    let end = ir.terminator(outer.body(ir));
    ir.insert(inner, Point::Before(end));
    for (position, (result, carried)) in results.into_iter().zip(outer.iter_args(ir)).enumerate() {
        ir.set_operand(inner.init_use(ir, position), carried);
        ir.replace_uses_if(result, ir.results(outer)[position], |_, used| used.op != end);
    }
    outer
}
