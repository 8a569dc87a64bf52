//! Reorders the iterations of a nest: interchange and tiling.

use super::domain::{self, Domain, Limits, mentions, variable};
use super::imperfect::{clear_between, moves_freely, swap_triangle};
use super::{Counted, Range, legalize};
use crate::analysis::dependence::Threaded;
use crate::analysis::reduction;
use crate::diagnostic::{Error, Result};
use crate::dialects::affine::AppliedMap;
use crate::dialects::scf::Loop;
use crate::ir::{AffineExpr, Builder, Ir, Mixed, Op, Point, Value, ValueMap, Values};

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
    /// The `depth` loops from `op` inwards. Statements between them get loops of their own.
    fn new(ir: &mut Ir, op: Op, depth: usize) -> Result<Self> {
        let mut loops = vec![Counted::normalize(ir, op)?];
        for level in 1..depth {
            loops.push(loops[level - 1].only_inner(ir)?);
        }
        for level in (1..depth).rev() {
            let (pair, outcome) = clear_between(ir, loops[level - 1], loops[level])?;
            outcome?;
            loops[level - 1] = pair[0];
        }
        Self::perfect(ir, loops[0], depth)
    }

    fn perfect(ir: &mut Ir, outer: Counted, depth: usize) -> Result<Self> {
        let mut nest = Self { loops: vec![outer], between: vec![] };
        for level in 1..depth {
            let outer = nest.loops[level - 1];
            let inner = outer.only_inner(ir)?;
            for op in ir.body_ops(outer.body(ir)).into_iter().filter(|&op| op != inner.into()) {
                if !moves_freely(ir, op) {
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

    /// The nest's iterations, unless they are a box.
    fn domain(&mut self, ir: &mut Ir) -> Result<Option<Domain>> {
        let outer = self.loops[0];
        self.release(ir, Point::Before(outer.into()));
        let mut operands = self.loops.iter().flat_map(|level| level.bound_operands(ir));
        if operands.all(|&value| !ir.is_defined_in(value, outer)) {
            return Counted::guard_ranges(ir, &self.loops).map(|()| None);
        }
        let domain = Domain::of(ir, &self.loops)?;
        self.between.retain(|&op| ir.contains(outer, op));
        Ok(Some(domain))
    }

    /// The range of `level` in `domain`, with the loops of `inner` inside it.
    fn range_in(
        &self,
        ir: &mut Ir,
        domain: Option<&Domain>,
        level: Counted,
        inner: &[Value],
    ) -> Result<Range> {
        let range = level.range(ir);
        let Some(domain) = domain else { return Ok(range) };
        let mut limits = domain.limits(ir, level.into(), level.induction(ir), inner)?;
        if range.step != 1.into() {
            // The start says where the steps fall, so it must stay, and no other may bind.
            let (own, induction) = (Limits::of(ir, &range), level.induction(ir));
            let is_hidden = |sum| mentions(sum, |value| inner.contains(&value));
            let binds = |row| {
                !is_hidden(row)
                    && domain::isolate(row, induction).is_some_and(|it| it.0 > 0)
                    && !own.rows(&variable(induction)).contains(row)
            };
            if own.lower.iter().any(is_hidden) || domain.rows.iter().any(binds) {
                let message = "this loop would need another start, but its step is not 1";
                return Err(ir.error(level, message));
            }
            limits.lower = own.lower;
        }
        Ok(limits.build(&mut ir.before(self.loops[0]), range.step))
    }

    /// Builds a loop for each of `levels` around the innermost body, and gives their results.
    fn rebuild(
        &mut self,
        b: &mut Builder,
        levels: &[(Counted, Range)],
        inductions: &mut ValueMap,
        inits: &[Value],
    ) -> Result<Values> {
        self.release(b.ir, b.point);
        let Some(((level, range), deeper)) = levels.split_first() else {
            let (innermost, point) = (self.loops[self.loops.len() - 1], b.point);
            let arguments = [&[innermost.induction(b)], inits].concat();
            return Ok(b.ir.inline_block(innermost.body(b.ir), &arguments, point));
        };
        let (range, is_affine) = (range.renamed(inductions), level.is_affine(b));
        let new = range.try_create_loop(b, is_affine, inits, |b, induction, carried| {
            inductions.insert(level.induction(b), induction);
            b.ir.replace_uses(level.induction(b.ir), induction);
            self.rebuild(b, deeper, inductions, carried)
        })?;
        b.forward(*level, &[new.0]);
        Ok(b.results(new).into())
    }
}

/// The loops from `op` inwards for as long as each holds just one, as a perfect nest.
pub(super) fn make_perfect(ir: &mut Ir, op: Op) -> Result<Vec<Counted>> {
    let only_inner = |outer: &Loop| {
        let mut inner = ir.ops(outer.body(ir)).filter_map(|op| ir.cast::<Loop>(op));
        inner.next().filter(|_| inner.next().is_none())
    };
    let depth = std::iter::successors(ir.cast(op), only_inner).count();
    Ok(Nest::new(ir, op, depth)?.loops)
}

/// Checks that the values that `outer` carries do not depend on the order of the iterations, but
/// for the tensors that [`Counted::check_reordering`] looks at.
pub(super) fn allow_reordering(ir: &mut Ir, outer: Counted) -> Result<()> {
    for position in 0..ir.results(outer).len() {
        if Threaded::of(ir, outer.0, position).is_some() {
            continue;
        }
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

/// Makes loop `order[i]` of the nest at `op` its `i`th, and returns the new outermost loop.
/// Handles follow each loop to its new place.
pub fn interchange(ir: &mut Ir, op: Op, order: &[usize]) -> Result<Op> {
    if order.is_empty() || !(0..order.len()).all(|level| order.contains(&level)) {
        let message =
            format!("{order:?} is not an order of the loops 0 to {}", order.len().max(1) - 1);
        return Err(Error::new(message));
    }
    let mut outer = Counted::normalize(ir, op)?;
    if order.is_sorted() {
        (1..order.len()).try_fold(outer, |level, _| level.only_inner(ir))?;
        return Ok(outer.into());
    }
    if order == [1, 0] {
        let inner = outer.only_inner(ir)?;
        let ([cleared, inner], outcome) = clear_between(ir, outer, inner)?;
        let is_alone = |op| op == inner.into() || moves_freely(ir, op);
        if !ir.body_ops(cleared.body(ir)).into_iter().all(is_alone)
            && let Some(swapped) = swap_triangle(ir, cleared, inner)?
        {
            return Ok(swapped);
        }
        outcome?;
        outer = cleared;
    }
    let mut nest = Nest::new(ir, outer.into(), order.len())?;
    let op = Op::from(nest.loops[0]);
    allow_reordering(ir, nest.loops[0])?;
    let (outer, inductions) = (nest.loops[0], nest.inductions(ir));
    let permuted: Values = order.iter().map(|&level| inductions[level]).collect();
    outer.check_reordering(ir, |ir, dependences| {
        match dependences.against_order(&inductions, &permuted) {
            Some(broken) => Err(broken.refusal(ir, "would be reversed in this order")),
            None => Ok(()),
        }
    })?;
    let (domain, mut levels) = (nest.domain(ir)?, vec![]);
    for (at, level) in order.iter().map(|&level| nest.loops[level]).enumerate() {
        levels.push((level, nest.range_in(ir, domain.as_ref(), level, &permuted[at + 1..])?));
    }
    let inits = outer.inits(ir);
    let results = nest.rebuild(&mut ir.before(op), &levels, &mut ValueMap::default(), &inits)?;
    ir.replace(op, &results);
    let outermost = ir.follow(levels[0].0.into())[0];
    legalize(ir, outermost)?;
    if domain.is_some() {
        prune_inside(ir, outermost)?;
    }
    Ok(ir.follow(outermost)[0])
}

/// Drops needless bounds, unless a loop would go, to which handles are still to be given.
fn prune_inside(ir: &mut Ir, root: Op) -> Result<()> {
    let loops = ir.find::<Loop>(root);
    let kept = ir.transaction(|ir| {
        super::prune(ir, root).map_err(Some)?;
        loops.iter().all(|it| !ir.follow(it.0).is_empty()).then_some(()).ok_or(None)
    });
    kept.or_else(|error| error.map_or(Ok(()), Err))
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
    let tiled = nest.loops.iter().copied().zip(sizes).filter(|&(_, size)| size > 0);
    let tiled: Vec<(Counted, i64)> =
        tiled.map(|(level, size)| (level, level.within_reach(ir, size))).collect();
    if depth > 1 {
        allow_reordering(ir, outer)?;
        let moved: Values = tiled.iter().map(|(level, _)| level.induction(ir)).collect();
        outer.check_reordering(ir, |ir, dependences| {
            match dependences.against_tiling(&inductions, &moved) {
                Some(broken) => Err(broken.refusal(ir, "would be reversed between two tiles")),
                None => Ok(()),
            }
        })?;
    }
    let (mut domain, mut loops, mut ranges) = (nest.domain(ir)?, vec![], vec![]);
    for &(level, size) in &tiled {
        let (own, induction) = (level.range(ir), level.induction(ir));
        let others: Values = inductions.iter().copied().filter(|&it| it != induction).collect();
        let range = nest.range_in(ir, domain.as_ref(), level, &others)?;
        let step = level.step_times(&mut ir.before(op), size)?;
        let over_tiles = wrap(ir, outer.0, &Range { step, ..range.clone() }, level.is_affine(ir));
        let first = Mixed::from(over_tiles.inductions(ir)[0]);
        let tile_end = AppliedMap::over(&[AffineExpr::Dim(0) + AffineExpr::Dim(1)], &[first, step]);
        let mut tile = Range { lower: first.into(), upper: tile_end, step: own.step };
        if let Some(domain) = &mut domain {
            domain.rows.extend(Limits::of(ir, &tile).rows(&variable(induction)));
            tile.lower = AppliedMap::concat([&tile.lower, &own.lower]);
        }
        if domain.is_some() || !own.comes_in_groups(ir, size) {
            tile.upper = AppliedMap::concat([&tile.upper, &own.upper]);
        }
        ranges.push((level, tile));
        loops.push(over_tiles.0);
    }
    // Innermost first, since a loop that becomes an `scf.for` replaces the affine loops in it.
    for (level, range) in ranges.into_iter().rev() {
        level.set_range(ir, &range)?;
    }
    if let (Some(_), Some(&outermost)) = (domain, loops.first()) {
        prune_inside(ir, outermost)?;
    }
    Ok(TiledNest {
        op: ir.follow(op)[0],
        loops: loops.iter().flat_map(|&it| ir.follow(it)).collect(),
    })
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
