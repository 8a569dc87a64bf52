//! Splitting a reduction into independent partial ones, which are merged at the end.

use super::arguments::as_structured;
use super::form::Form;
use super::nest::{Level, Nest, Part};
use super::order;
use super::reach::Cuts;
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
    /// For each init, the op that merges its partial results into it.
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
    let reductions = (0..op.inits(ir).len()).map(|init| {
        let is_scalar = ir.ty(op.inits(ir)[init]).element().is_scalar();
        order::reduction(ir, op, init).filter(|_| is_scalar).ok_or_else(|| {
            ir.error(op, format!("output {init} is not a plain reduction")).help(
                "the body must only combine it, by a sum, product, minimum, maximum or bitwise op",
            )
        })
    });
    let reductions = reductions.collect::<Result<Vec<_>>>()?;
    order::make_points_independent(ir, op)?;
    tidily(ir, |ir| {
        let whole = Tileable::of(ir, op.0)?;
        let levels = levels(ir, &whole, sizes, &[])?;
        check_levels(ir, &whole, &levels)?;
        reductions.iter().for_each(|reduction| reduction.allow_reordering(ir));
        let b = &mut ir.before(op);
        let splitter = Splitter { whole: &whole, levels: &levels, partials };
        let fills: Vec<Op> = (whole.inits.iter().zip(&reductions))
            .map(|(init, reduction)| splitter.start(b, init.value, reduction))
            .collect();
        let starts: Values = fills.iter().map(|&fill| outcome(b, fill)).collect();
        let mut tile = op.0;
        let mut nest = Nest {
            levels: &levels,
            rank: whole.loops,
            depends: &|_, _| true,
            part: &|b, cuts, init| splitter.part(b, cuts, init),
            body: &mut |b, cuts, parts| {
                tile = splitter.tile(b, cuts, parts);
                b.results(tile).into()
            },
        };
        let built = if partials == Partials::Lanes {
            nest.sequential(b, &starts)
        } else {
            nest.parallel(b, &starts)
        };
        let mut merges = vec![];
        for (at, reduction) in reductions.iter().enumerate() {
            let partial = built.results.get(at).copied().unwrap_or(starts[at]);
            merges.push(splitter.merge(b, partial, whole.inits[at].value, reduction));
            release(b, partial);
        }
        let results: Values = merges.iter().flat_map(|&merge| ir.results(merge)).copied().collect();
        ir.forward(op, &[tile]);
        ir.replace(op, &results);
        Ok(SplitReduction { fills, op: tile, loops: built.loops, merges })
    })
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

    fn start(&self, b: &mut Builder, init: Value, reduction: &Reduction) -> Op {
        let count = |level: &Level| match (self.partials, level.extent, level.step) {
            (Partials::Lanes, Mixed::Static(extent), Mixed::Static(step)) => {
                extent.min(step).into()
            }
            (Partials::Lanes, ..) => level.step,
            _ => affine::apply(b, Dim(0).ceil_div(Dim(1)), &[level.extent, level.step]),
        };
        let counts: Vec<Mixed> = self.levels.iter().map(count).collect();
        let sizes = self.arranged(&typed_dims(b, init), &counts);
        let (identity, storage) =
            (reduction.identity(b, b.ty(init).element()), temporary(b, init, &sizes));
        let identity = arith::splat(b, identity, b.ty(init).element());
        linalg::fill(b, identity, storage).0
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
        let (rank, extra) = (b.ty(partial).rank(), self.levels.len());
        let kept = if self.partials == Partials::Lanes { 0..rank - extra } else { extra..rank };
        let form = Form::writing(
            vec![(partial, AffineMap::identity(rank))],
            (init, AffineMap::of_dims(rank, kept)),
        );
        let flags = reduction.fastmath(b) | FastMath::REASSOC;
        form.build(b, |b, elements| {
            [reduction.combiner.combine_under(b, elements[0], elements[1], flags)][..].into()
        })
        .0
    }
}
