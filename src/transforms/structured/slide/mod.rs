//! Sliding windows: the stages of a pipeline run in one loop over the rows of its last op, and each
//! keeps only the rows that are still needed, in a ring.
//!
//! ```text
//! for y:  for r in done..needed(y): stage[r mod R] = ...     (each stage, producers first)
//!         last[y] = ...
//! ```
//!
//! Every row of a stage is computed once, in order, as late as it can be. [`demand`] works out from
//! the subscripts which rows a trip needs. A scalar loop before the main one runs the same
//! arithmetic to find how many rows each ring must hold. So any subscripts are right, across
//! clamps and changes of resolution too; one that is not understood needs all rows at once.

mod demand;
mod lookups;

use super::reach::Cut;
use super::tileable::Tileable;
use crate::analysis::effects;
use crate::analysis::lookups::{Counters, lookup};
use crate::diagnostic::Result;
use crate::dialects::linalg::{self, Structured};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{affine, arith, math, scf, tensor};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, Dense, Ir, Mixed, Mixeds, Op, Type, Use, Value, Values};
use crate::target::CACHE_LINE_BYTES;
use crate::transforms::tidy::tidily;

/// An op of the pipeline.
struct Stage {
    op: Structured,
    /// The loop over its rows, and the dim of its result that this runs along.
    along: usize,
    dim: usize,
    /// The sizes of its loops, and of its result.
    extents: Mixeds,
    sizes: Mixeds,
}

/// Where the results of an op are kept. Row `r` of a stage is at `r & mask`.
struct Storage {
    tensors: Values,
    mask: Value,
}

pub struct Slid {
    pub rows: Op,
    /// The ops that compute one row, in program order: the last op's is last.
    pub ops: Vec<Op>,
}

/// Computes `last` row by row along its loop `along`, and `stages` in windows that slide with it.
pub fn slide(ir: &mut Ir, last: Op, stages: &[Op], along: usize) -> Result<Slid> {
    tidily(ir, |ir| {
        let ops = lookups::prepare(ir, last, stages)?;
        let stages = orient(ir, &ops, along)?;
        let last = &stages[stages.len() - 1];
        let wholes = stages.iter().map(|stage| stage.tileable(ir)).collect::<Result<Vec<_>>>()?;
        let b = &mut ir.before(last.op);
        let heights = demand::ring_heights(b, &stages);
        let mut storage: Vec<Storage> =
            stages.iter().zip(heights).map(|(it, rows)| it.rings(b, rows)).collect();
        let (count, zero) = (storage.len(), arith::index(b, 0));
        let outputs = start_value(b, last.op).map_or(last.op.inits(b), |fill| [fill.1][..].into());
        storage.push(Storage { tensors: outputs, mask: zero });
        let tensors =
            |all: &[Storage]| all.iter().flat_map(|it| it.tensors.clone()).collect::<Vec<_>>();
        let inits = [vec![zero; count], tensors(&storage)].concat();

        let mut made = vec![];
        let rows = scf::For::create(b, 0.into(), last.rows(), 1.into(), &inits, |b, y, carried| {
            let (done, current) = carried.split_at(count);
            storage
                .iter_mut()
                .flat_map(|it| &mut it.tensors)
                .zip(current)
                .for_each(|(old, &new)| *old = new);
            let needs = demand::of_trip(b, &stages, y, done);
            for (at, need) in needs.iter().enumerate() {
                let compute = |b: &mut Builder, row: Value, rings: &[Value]| {
                    let place = b.value(&arith::ANDI, &[row, storage[at].mask]);
                    stages[at].row(
                        b,
                        &wholes[at],
                        (&stages, &storage),
                        [row, place],
                        rings,
                        &mut made,
                    )
                };
                let fresh = scf::For::create(
                    b,
                    done[at].into(),
                    need.end.into(),
                    1.into(),
                    &storage[at].tensors,
                    compute,
                );
                storage[at].tensors = b.results(fresh).into();
            }
            storage[count].tensors = last.row(
                b,
                &wholes[count],
                (&stages, &storage),
                [y, y],
                &storage[count].tensors,
                &mut made,
            );
            needs.iter().map(|it| it.end).chain(tensors(&storage)).collect()
        });
        let computing = made.iter().filter(|&&(_, is_fill)| !is_fill);
        stages.iter().zip(computing).for_each(|(stage, &(op, _))| ir.forward(stage.op, &[op]));
        let [old, new] = [last.op.0, rows.0].map(|op| ir.results(op).to_vec());
        old.into_iter()
            .rev()
            .zip(new.into_iter().rev())
            .for_each(|(old, new)| ir.replace_uses(old, new));
        for stage in stages.iter().rev() {
            let fill = ir.defined_by::<Structured>(stage.op.inits(ir)[0]);
            lookups::erase_with_slices(ir, stage.op.0);
            fill.filter(|&fill| ir.is_unused(fill) && effects::is_removable(ir, fill.0))
                .inspect(|&fill| ir.erase(fill));
        }
        Ok(Slid { rows: rows.0, ops: made.into_iter().map(|(op, _)| op).collect() })
    })
}

/// Finds the rows of each op: those of a stage are the dim whose subscript moves with the rows of
/// its consumer.
fn orient(ir: &mut Ir, ops: &[Structured], along: usize) -> Result<Vec<Stage>> {
    let last = ops.len() - 1;
    let output_map = |ir: &Ir, op: Structured| op.indexing_maps(ir).remove(op.input_count(ir));
    let mut dims = vec![None; ops.len()];
    dims[last] = output_map(ir, ops[last]).position_of(along);
    let mut stages = vec![];
    for (at, &op) in ops.iter().enumerate().rev() {
        let order = output_map(ir, op).projected_permutation();
        let Some((dim, along)) = dims[at].and_then(|dim| Some((dim, order?[dim]))) else {
            return Err(
                ir.error(op, "no dim of this op's result moves with the rows of the last op")
            );
        };
        let counters = Counters::of(ir, op);
        for (source, subscripts) in ir.descendants(op).filter_map(|inner| lookup(ir, inner)) {
            if let Some(read) = ops.iter().position(|&stage| ir.results(stage).contains(&source)) {
                let moving =
                    subscripts.iter().position(|&it| counters.behind(&[it]).contains(&along));
                dims[read] = dims[read].or(moving);
            }
        }
        let b = &mut ir.before(op);
        let sizes = shaped::dims(b, op.inits(b)[0]);
        stages.push(Stage { op, along, dim, extents: op.loop_sizes(b), sizes });
    }
    stages.reverse();
    Ok(stages)
}

/// The number and the destination of the `linalg.fill` that `op` starts from.
fn start_value(ir: &Ir, op: Structured) -> Option<(Value, Value)> {
    let fill =
        ir.defined_by::<Structured>(op.inits(ir)[0]).filter(|_| ir.results(op).len() == 1)?;
    let &[value, destination] = ir.operands(fill) else { return None };
    let copies = fill.yielded(ir)[..] == [fill.argument(ir, 0)] && fill.overwrites(ir, 1);
    (copies && ir.ty(value).is_scalar()).then_some((value, destination))
}

impl Stage {
    fn rows(&self) -> Mixed {
        self.sizes[self.dim]
    }

    fn tileable(&self, ir: &mut Ir) -> Result<Tileable> {
        let mut whole = Tileable::of(ir, self.op.0)?;
        whole.check_cuts(ir, &[self.along])?;
        whole.allow_parallel(ir, &[self.along])?;
        Ok(whole)
    }

    /// Storage for at least `height` rows, each of whole cache lines.
    fn rings(&self, b: &mut Builder, height: Value) -> Storage {
        let [one, bits] = [1, 64].map(|number| arith::int(b, number, Type::I64));
        let height = arith::cast(b, height, Type::I64, true);
        let below = b.value(&arith::SUBI, &[height, one]);
        let zeros = b.value(&math::CTLZ, &[below]);
        let shift = b.value(&arith::SUBI, &[bits, zeros]);
        let power = b.value(&arith::SHLI, &[one, shift]);
        let power = Mixed::from(arith::cast(b, power, Type::INDEX, true));

        let (mut sizes, ty) = (self.sizes.clone(), b.ty(b.results(self.op)[0]));
        let (last, line) = (sizes.len() - 1, CACHE_LINE_BYTES / Dense::element_bytes(ty) as i64);
        if sizes[last].as_static().is_none_or(|size| size > line) {
            sizes[last] = affine::apply(b, Dim(0).ceil_div(line) * line, &[sizes[last]]);
        }
        sizes[self.dim] = affine::min(b, &[Dim(0), Dim(1)], &[power, self.rows()]);
        let mask = affine::apply(b, Dim(0) - 1, &[power]);
        let types = b.types(b.results(self.op));
        let tensors = types.iter().map(|ty| tensor::empty(b, &sizes, ty.element())).collect();
        Storage { tensors, mask: arith::value_of(b, mask) }
    }

    /// Builds the ops that compute `row` into row `place` of `storage`, and gives its next version.
    /// They are added to `made`, each with whether it is a fill.
    fn row(
        &self,
        b: &mut Builder,
        whole: &Tileable,
        (sources, rings): (&[Stage], &[Storage]),
        [row, place]: [Value; 2],
        storage: &[Value],
        made: &mut Vec<(Op, bool)>,
    ) -> Values {
        let b = &mut Builder { location: b.location(self.op), point: b.point, ir: b.ir };
        let (mut cuts, init) = (vec![None; whole.loops], &whole.inits[0]);
        cuts[self.along] = Some(Cut { offset: row.into(), size: 1.into() });
        let mut slice: Slice = whole.span(b, init, &cuts);
        slice.offsets[self.dim] = place.into();
        let mut destinations: Values =
            storage.iter().map(|&it| shaped::extract_slice(b, it, &slice)).collect();
        if let Some((value, _)) = start_value(b, self.op) {
            let fill = linalg::fill(b, value, destinations[0]);
            destinations[0] = b.result(fill);
            made.push((fill.0, true));
        }
        let op = whole.build(b, &cuts, &destinations);
        made.push((op, false));
        for read in b.find::<tensor::Extract>(op) {
            let result =
                |stage: &Stage| b.results(stage.op).iter().position(|&it| it == read.tensor(b));
            let found =
                sources.iter().zip(rings).find_map(|(it, ring)| Some((it, ring, result(it)?)));
            if let Some((source, ring, result)) = found {
                let subscript = Use { op: read.0, index: 1 + source.dim as u32 };
                let operands = [b.operand(subscript), ring.mask];
                let place = b.before(read).value(&arith::ANDI, &operands);
                b.set_operand(subscript, place);
                b.set_operand(Use { op: read.0, index: 0 }, ring.tensors[result]);
            }
        }
        let rows = Values::from_slice(b.results(op));
        rows.into_iter()
            .zip(storage)
            .map(|(row, &it)| shaped::insert_slice(b, row, it, &slice))
            .collect()
    }
}
