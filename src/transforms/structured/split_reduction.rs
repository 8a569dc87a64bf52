//! Splitting a reduction into independent partial ones, which are merged at the end.
//!
//! Each init gets a temporary with one more dim for each split loop, which starts as the identity
//! of its combiner. The tiles update that, and one op merges it into the init, which so counts
//! exactly once. A selection, such as an argmax, has no identity: its partial results start as
//! copies of the inits, and carry their positions so that the merge breaks ties as the sequential
//! loop does.

use super::arguments::as_structured;
use super::form::Form;
use super::nest::{Level, Nest, Part};
use super::order;
use super::reach::Cuts;
use super::selection::Selection;
use super::tile::{TileSize, levels};
use super::tileable::{Tileable, shift_indices};
use crate::analysis::reduction::Reduction;
use crate::diagnostic::Result;
use crate::dialects::affine;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::{self, IteratorType, Structured};
use crate::dialects::shaped::{Slice, typed_dims};
use crate::ir::AffineExpr::Dim;
use crate::ir::{AffineMap, Builder, Ir, Mixed, Op, Value, Values};
use crate::transforms::temporaries::{outcome, release, temporary};
use crate::transforms::tidy::tidily;

/// What each partial result gathers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Partials {
    /// One position of every tile. The tiles run in order, and the op on each has no reduction
    /// along the split loops, which suits vector lanes.
    Lanes,
    /// All positions of one tile. The tiles run in an `scf.forall`.
    Tiles,
}

pub struct SplitReduction {
    /// For each init, the op that starts its partial results.
    pub fills: Vec<Op>,
    pub op: Op,
    pub loops: Vec<Op>,
    /// For each init, the op that merges its partial results into it; for a selection, one for all.
    pub merges: Vec<Op>,
}

/// Splits the reduction loops whose size is not 0.
pub fn split_reduction(
    ir: &mut Ir,
    op: Op,
    sizes: &[TileSize],
    partials: Partials,
) -> Result<SplitReduction> {
    let op = as_structured(ir, op)?;
    let plain = |init: usize| {
        order::reduction(ir, op, init).filter(|_| ir.ty(op.inits(ir)[init]).element().is_scalar())
    };
    let reductions: Vec<Option<Reduction>> = (0..op.inits(ir).len()).map(plain).collect();
    let selection = match reductions.iter().position(Option::is_none) {
        None => None,
        Some(init) => Some(Selection::of(ir, op).ok_or_else(|| {
            ir.error(op, format!("output {init} is not a plain reduction")).help(
                "the body must only combine it, by a sum, product, minimum, maximum or bitwise op, \
                 or on tensors choose all outputs by one comparison, as an argmax does",
            )
        })?),
    };
    order::make_points_independent(ir, op)?;
    tidily(ir, |ir| {
        let whole = Tileable::of(ir, op.0)?;
        let levels = levels(ir, &whole, sizes, &[])?;
        check_levels(ir, &whole, &levels)?;
        let (split, results) = match selection {
            Some(selection) => {
                split_selection(&mut ir.before(op), op, selection, &levels, partials)?
            }
            None => {
                let reductions: Vec<Reduction> = reductions.into_iter().flatten().collect();
                reductions.iter().for_each(|reduction| reduction.allow_reordering(ir));
                Splitter { whole: &whole, levels: &levels, partials }
                    .combine(&mut ir.before(op), &reductions)
            }
        };
        ir.forward(op, &[split.op]);
        ir.replace(op, &results);
        Ok(split)
    })
}

fn split_selection(
    b: &mut Builder,
    op: Structured,
    selection: Selection,
    levels: &[Level],
    partials: Partials,
) -> Result<(SplitReduction, Values)> {
    // The loops over tiles run outside the reduction loops that stay whole.
    let carrying = order::carrying_loops(&op.indexing_maps(b)[op.input_count(b)]);
    let in_order = partials == Partials::Tiles
        || levels.iter().zip(carrying).all(|(level, dim)| level.along == dim);
    let placed = selection.with_position(b, op, in_order);
    let (whole, inits) = (&Tileable::of(b, placed.0)?, placed.inits(b));
    let splitter = Splitter { whole, levels, partials };
    let (all, own) = splitter.maps(b.ty(inits[0]).rank());
    let copy = |&init: &Value| {
        let form =
            Form::writing(vec![(init, own.clone())], (splitter.storage(b, init), all.clone()));
        form.build(b, |_, elements| elements[..1].into()).0
    };
    let fills = inits.iter().map(copy).collect();
    let (mut split, ends) = splitter.run(b, fills);
    let form = Form {
        inputs: ends.iter().map(|&partial| (partial, all.clone())).collect(),
        inits: inits.iter().map(|&init| (init, own.clone())).collect(),
        iterators: IteratorType::implied_by(&own),
    };
    let merge = form.build(b, |b, elements| {
        selection.merge(b, &elements[..inits.len()], &elements[inits.len()..])
    });
    split.merges.push(merge.0);
    b.erase(placed);
    let results = Values::from_slice(&b.results(merge)[..inits.len() - 1]);
    Ok((split, selection.unless_nan(b, op, &results)))
}

fn check_levels(ir: &Ir, whole: &Tileable, levels: &[Level]) -> Result<()> {
    if levels.is_empty() {
        return Err(ir.error(whole.op, "no reduction loop has a size to split by"));
    }
    for &Level { along, .. } in levels {
        if whole.inits.iter().any(|init| init.depends_on(along)) {
            return Err(ir
                .error(whole.op, format!("loop {along} is not a reduction"))
                .help("give it size 0"));
        }
        if whole.inputs.iter().any(|input| input.resists(&[along])) {
            return Err(ir.error(
                whole.op,
                format!("an input has a map that is not linear in loop {along}"),
            ));
        }
    }
    Ok(())
}

/// A partial result has a dim for each level: after the init's for lanes, before them for tiles.
struct Splitter<'a> {
    whole: &'a Tileable,
    levels: &'a [Level],
    partials: Partials,
}

impl Splitter<'_> {
    fn arranged<T: Clone>(&self, own: &[T], extra: &[T]) -> Vec<T> {
        if self.partials == Partials::Lanes { [own, extra].concat() } else { [extra, own].concat() }
    }

    /// Splits an op whose outputs are plain `reductions`. Also gives its results.
    fn combine(&self, b: &mut Builder, reductions: &[Reduction]) -> (SplitReduction, Values) {
        let start = |(init, reduction): (Value, &Reduction)| {
            let (storage, element) = (self.storage(b, init), b.ty(init).element());
            let identity = arith::splat(b, reduction.identity(b, element), element);
            linalg::fill(b, identity, storage).0
        };
        let fills = self.whole.init_values().into_iter().zip(reductions).map(start).collect();
        let (mut split, ends) = self.run(b, fills);
        for ((&partial, init), reduction) in ends.iter().zip(&self.whole.inits).zip(reductions) {
            split.merges.push(self.merge(b, partial, init.value, reduction));
            release(b, partial);
        }
        let results = split.merges.iter().flat_map(|&merge| b.results(merge)).copied().collect();
        (split, results)
    }

    /// Builds the loops that take the partial results from `fills` to their ends, and gives those.
    fn run(&self, b: &mut Builder, fills: Vec<Op>) -> (SplitReduction, Values) {
        let starts: Values = fills.iter().map(|&fill| outcome(b, fill)).collect();
        let mut tile = self.whole.op;
        let mut nest = Nest {
            levels: self.levels,
            rank: self.whole.loops,
            depends: &|_, _| true,
            part: &|b, cuts, init| self.part(b, cuts, init),
            body: &mut |b, cuts, parts| {
                tile = self.tile(b, cuts, parts);
                b.results(tile).into()
            },
        };
        let built = if self.partials == Partials::Lanes {
            nest.sequential(b, &starts)
        } else {
            nest.parallel(b, &starts)
        };
        let ends = if built.results.is_empty() { starts } else { built.results };
        (SplitReduction { fills, op: tile, loops: built.loops, merges: vec![] }, ends)
    }

    /// How a merge indexes a partial result, and an init of `rank`.
    fn maps(&self, rank: usize) -> (AffineMap, AffineMap) {
        let all = rank + self.levels.len();
        let own = if self.partials == Partials::Lanes { 0..rank } else { self.levels.len()..all };
        (AffineMap::identity(all), AffineMap::of_dims(all, own))
    }

    fn storage(&self, b: &mut Builder, init: Value) -> Value {
        let count = |level: &Level| match (self.partials, level.extent, level.step) {
            (Partials::Lanes, Mixed::Static(extent), Mixed::Static(step)) => {
                extent.min(step).into()
            }
            (Partials::Lanes, ..) => level.step,
            _ => affine::apply(b, Dim(0).ceil_div(Dim(1)), &[level.extent, level.step]),
        };
        let counts: Vec<Mixed> = self.levels.iter().map(count).collect();
        let sizes = self.arranged(&typed_dims(b, init), &counts);
        temporary(b, init, &sizes)
    }

    fn part(&self, b: &mut Builder, cuts: &Cuts, init: usize) -> Part {
        let own = Slice::leading(&typed_dims(b, self.whole.inits[init].value));
        let runs = self.levels.iter().filter_map(|level| Some((level.step, cuts[level.along]?)));
        let (offsets, sizes): (Vec<Mixed>, Vec<Mixed>) = match self.partials {
            Partials::Lanes => runs.map(|(_, cut)| (Mixed::Static(0), cut.size)).unzip(),
            Partials::Tiles => runs
                .map(|(step, cut)| {
                    (
                        affine::apply(b, Dim(0).floor_div(Dim(1)), &[cut.offset, step]),
                        Mixed::Static(1),
                    )
                })
                .unzip(),
        };
        let slice =
            Slice::new(&self.arranged(&own.offsets, &offsets), &self.arranged(&own.sizes, &sizes));
        Part { slice, dropped: if self.partials == Partials::Tiles { sizes.len() } else { 0 } }
    }

    fn tile(&self, b: &mut Builder, cuts: &Cuts, parts: &[Value]) -> Op {
        if self.partials == Partials::Tiles {
            return self.whole.build(b, cuts, parts);
        }
        let op = Structured(self.whole.op);
        let (mut form, inputs) = (Form::of(b, op), self.whole.input_parts(b, cuts));
        form.operands_mut()
            .zip(inputs.iter().chain(parts))
            .for_each(|(operand, &part)| operand.0 = part);
        for &Level { along, .. } in self.levels {
            form.iterators[along] = IteratorType::Parallel;
            for (_, map) in &mut form.inits {
                *map = AffineMap::new(map.dims(), 0, [map.results(), &[Dim(along)]].concat());
            }
        }
        let tile = form.build_like(b, op, &AffineMap::identity(self.whole.loops));
        shift_indices(b, tile, cuts);
        tile.0
    }

    fn merge(&self, b: &mut Builder, partial: Value, init: Value, reduction: &Reduction) -> Op {
        let (all, own) = self.maps(b.ty(init).rank());
        let form = Form::writing(vec![(partial, all)], (init, own));
        let flags = (reduction.fastmath(b) - FastMath::NNAN) | FastMath::REASSOC;
        form.build(b, |b, elements| {
            [reduction.combiner.combine_under(b, elements[0], elements[1], flags)][..].into()
        })
        .0
    }
}
