//! Builds the loops that walk over tiles, and threads the outputs through them.

use super::order::Step;
use super::reach::{Cut, Cuts};
use crate::analysis::bounds::is_multiple_of;
use crate::dialects::scf::{For, Forall};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{affine, tensor};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, Ir, Mixed, Op, Point, Value, Values};

/// One loop over tiles.
#[derive(Clone, Copy)]
pub struct Level {
    pub along: usize,
    pub extent: Mixed,
    pub step: Mixed,
}

impl Level {
    pub fn as_step(&self, ir: &Ir) -> Step {
        Step { along: self.along, size: ir.constant_int(self.step) }
    }

    fn cut(&self, b: &mut Builder, position: Value) -> Cut {
        let size = match (self.extent, self.step) {
            (Mixed::Static(extent), Mixed::Static(step)) if extent <= step => self.extent,
            _ if is_multiple_of(b, self.extent, self.step) => self.step,
            _ => affine::min(
                b,
                &[Dim(0), Dim(1) - Dim(2)],
                &[self.step, self.extent, position.into()],
            ),
        };
        Cut { offset: position.into(), size }
    }
}

/// The part of an output that a tile writes. The first `dropped` dims have size 1 and are left out.
pub struct Part {
    pub slice: Slice,
    pub dropped: usize,
}

impl Part {
    fn take(&self, b: &mut Builder, whole: Value) -> Value {
        shaped::extract_slice_as(b, whole, &self.slice, &self.slice.shape()[self.dropped..])
    }
}

impl From<Slice> for Part {
    fn from(slice: Slice) -> Self {
        Self { slice, dropped: 0 }
    }
}

pub struct Nest<'a> {
    /// Outermost first.
    pub levels: &'a [Level],
    /// The number of loops of the op being tiled.
    pub rank: usize,
    /// Whether the part of an output depends on the position along a loop of the op.
    pub depends: &'a dyn Fn(usize, usize) -> bool,
    pub part: &'a dyn Fn(&mut Builder, &Cuts, usize) -> Part,
    /// Gets the tile and the parts of the outputs, and gives their new values; none for memrefs.
    pub body: &'a mut dyn FnMut(&mut Builder, &Cuts, &[Value]) -> Values,
}

/// The loops that were built, outermost first, and the new values of the outputs if they are
/// tensors.
pub struct Built {
    pub loops: Vec<Op>,
    pub results: Values,
}

impl Nest<'_> {
    /// One `scf.for` for each level. An output's part is taken in the last loop that it depends on,
    /// so the loops inside that one carry only the part.
    pub fn sequential(&mut self, b: &mut Builder, outputs: &[Value]) -> Built {
        let mut loops = vec![];
        let results = self.level(b, 0, &mut vec![None; self.rank], outputs, &mut loops);
        loops.reverse();
        Built { loops, results }
    }

    fn level(
        &mut self,
        b: &mut Builder,
        depth: usize,
        cuts: &mut Cuts,
        outputs: &[Value],
        loops: &mut Vec<Op>,
    ) -> Values {
        let Some(&level) = self.levels.get(depth) else { return (self.body)(b, cuts, outputs) };
        let tensors = only_tensors(b, outputs);
        let new =
            For::create(b, 0.into(), level.extent, level.step, &tensors, |b, position, carried| {
                cuts[level.along] = Some(level.cut(b, position));
                let wholes = if carried.is_empty() { outputs } else { carried };
                let is_last = |output| {
                    self.levels.iter().rposition(|it| (self.depends)(output, it.along))
                        == Some(depth)
                };
                let parts: Vec<Option<Part>> = (0..wholes.len())
                    .map(|at| is_last(at).then(|| (self.part)(b, cuts, at)))
                    .collect();
                let taken = wholes.iter().zip(&parts);
                let taken: Values = taken
                    .map(|(&whole, part)| part.as_ref().map_or(whole, |it| it.take(b, whole)))
                    .collect();
                let results = self.level(b, depth + 1, cuts, &taken, loops);
                let put = |((new, &whole), part): ((Value, &Value), &Option<Part>)| {
                    part.as_ref()
                        .map_or(new, |part| shaped::insert_slice(b, new, whole, &part.slice))
                };
                results.into_iter().zip(carried).zip(&parts).map(put).collect()
            });
        loops.push(new.0);
        b.results(new).into()
    }

    /// One `scf.forall` for all levels. Each output must depend on each level.
    pub fn parallel(&mut self, b: &mut Builder, outputs: &[Value]) -> Built {
        if self.levels.is_empty() {
            return self.sequential(b, outputs);
        }
        let (extents, steps): (Vec<_>, Vec<_>) =
            self.levels.iter().map(|it| (it.extent, it.step)).unzip();
        let (starts, tensors) = (vec![Mixed::Static(0); steps.len()], only_tensors(b, outputs));
        let new = Forall::create(
            b,
            &starts,
            &extents,
            &steps,
            &tensors,
            |b, positions, shared, writes| {
                let mut cuts = vec![None; self.rank];
                for (level, &position) in self.levels.iter().zip(positions) {
                    cuts[level.along] = Some(level.cut(b, position));
                }
                let wholes = if shared.is_empty() { outputs } else { shared };
                let parts: Vec<Part> =
                    (0..wholes.len()).map(|at| (self.part)(b, &cuts, at)).collect();
                let taken: Values =
                    wholes.iter().zip(&parts).map(|(&whole, part)| part.take(b, whole)).collect();
                let results = (self.body)(b, &cuts, &taken);
                for ((new, &whole), part) in results.into_iter().zip(shared).zip(&parts) {
                    insert_in_parallel(b, writes, new, whole, &part.slice);
                }
            },
        );
        Built { loops: vec![new.0], results: b.results(new).into() }
    }
}

/// Makes an iteration of `scf.forall` give `part` as `slice` of its output `shared`.
pub fn insert_in_parallel(
    b: &mut Builder,
    writes: Point,
    part: Value,
    shared: Value,
    slice: &Slice,
) {
    let slice = slice.valid_in(b, b.ty(shared));
    tensor::ParallelInsertSlice::create(&mut b.moved_to(writes), part, shared, &slice);
}

fn only_tensors(ir: &Ir, values: &[Value]) -> Values {
    values.iter().copied().filter(|&value| ir.ty(value).is_tensor()).collect()
}
