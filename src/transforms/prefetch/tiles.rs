//! Prefetches for the register tiles of contractions, whose loops over the sum are long and leave
//! the memory bus idle.
//!
//! A panel of weights comes from memory for the first tile that uses it, faster than the hardware
//! can fetch it, and from L2 for the others. So all those tiles together fetch the next panel, a
//! little in each step. Before its sum starts, a tile also fetches what its epilogue reads, and
//! the partial sums from which the next tile starts.

use crate::analysis::bounds::{self, Sum, Term};
use crate::dialects::scf::{self, Loop};
use crate::dialects::vector::{self, Transfer, Window};
use crate::dialects::{affine, arith, memref};
use crate::ir::{AffineExpr, Builder, Dense, Ir, Mixed, Op, Strided, Value, Values};
use crate::target::CACHE_LINE_BYTES;
use crate::transforms::materialize::build_sum;

/// A shorter sum is over before a line arrives.
const FEWEST_STEPS: i64 = 32;
/// An epilogue that reads more lines than this gets no prefetches.
const MOST_LINES: usize = 96;
/// Into L2.
const LOCALITY: i64 = 2;

/// Says whether it added any prefetch in `root`. Buffers of less than `bytes` are left alone.
pub fn prefetch_tiles(ir: &mut Ir, root: Op, bytes: i64) -> bool {
    let mut changed = false;
    for step in ir.find::<scf::For>(root) {
        let ops = ir.body_ops(step.body(ir));
        if !ops.iter().any(|&op| ir.is::<vector::Contract>(op)) || ir.results(step).is_empty() {
            continue;
        }
        let panels = large_reads(ir, &ops, bytes).into_iter();
        if let Some(panel) = panels.filter_map(|read| Panel::of(ir, step, read)).next() {
            panel.fetch_next(ir, step);
            ir.remark(step, || "prefetches the next panel".into());
            changed = true;
        }
        changed |= fetch_around(ir, step, bytes).is_some();
    }
    changed
}

fn element_bytes(ir: &Ir, base: Value) -> i64 {
    Dense::element_bytes(ir.ty(base)) as i64
}

fn large_reads(ir: &Ir, ops: &[Op], bytes: i64) -> Vec<Window> {
    let reads = ops.iter().filter_map(|&op| ir.cast::<Transfer>(op)).filter(|it| it.is_read(ir));
    let is_large = |read: &Window| {
        let ty = ir.ty(read.base);
        let is_small = |count: i64| count.saturating_mul(element_bytes(ir, read.base)) < bytes;
        ty.is_memref() && read.is_lanewise(ir) && !ty.element_count().is_some_and(is_small)
    };
    reads.map(|read| read.window(ir)).filter(is_large).collect()
}

/// A loop with a constant start and step.
#[derive(Clone, Copy)]
struct Counter {
    induction: Value,
    lower: i64,
    upper: Mixed,
    step: i64,
}

impl Counter {
    fn of(ir: &Ir, op: Op) -> Option<Self> {
        let axis = Loop(ir.cast::<scf::For>(op)?.0).axis(ir, 0)?;
        let (lower, upper) = (axis.lower.as_mixed()?.as_static()?, axis.upper.as_mixed()?);
        let step = axis.step.as_static().filter(|&step| step > 0)?;
        ir.ty(axis.induction).is_index().then_some(Self {
            induction: axis.induction,
            lower,
            upper,
            step,
        })
    }

    fn most_trips(&self, ir: &Ir) -> Option<i64> {
        let length =
            bounds::upper_bound(ir, &bounds::sum(ir, self.upper))?.checked_sub(self.lower)?;
        Some((length.checked_sub(1)? / self.step + 1).max(1))
    }

    /// The trips before `position`, which is its induction variable or its upper bound.
    fn trips_to(&self, b: &mut Builder, position: Mixed) -> Value {
        let trips = (AffineExpr::Dim(0) + (self.step - 1 - self.lower)).floor_div(self.step);
        let trips = affine::apply(b, trips, &[position]);
        arith::value_of(b, trips)
    }

    /// How far one trip moves `address`, if that is a constant.
    fn stride(&self, address: &Sum) -> Option<i64> {
        let own = Term::Value(self.induction);
        let is_hidden = |term: &Term| *term != own && term.mentions(&|it| it == self.induction);
        (!address.terms().iter().any(|term| is_hidden(&term.0))).then_some(())?;
        address.factor(&own).checked_mul(self.step)
    }
}

/// A stretch of a buffer that the `sweep` loops read in order, and the `reuse` loops again and again.
/// Both lists have the innermost first, and sizes are in elements.
struct Panel {
    read: Window,
    width: i64,
    length: i64,
    sweep: Vec<Counter>,
    reuse: Vec<Counter>,
}

impl Panel {
    fn of(ir: &Ir, step: scf::For, read: Window) -> Option<Self> {
        let (ty, width) = (ir.ty(read.base), read.ty.element_count()?);
        let count = ty.element_count().filter(|_| ty.is_row_major() && ty.rank() > 0)?;
        let strides = Strided::row_major(ty.shape()).strides;
        let address = (read.indices.iter().zip(strides))
            .fold(Sum::from(0), |sum, (&at, stride)| {
                sum.plus_multiple(&bounds::sum(ir, at), stride)
            });
        let mut panel = Self { read, width, length: width, sweep: vec![], reuse: vec![] };
        for op in ir.ancestry(step).filter(|&op| !ir.is::<scf::If>(op)) {
            let Some(counter) = Counter::of(ir, op) else { break };
            match (counter.stride(&address), counter.most_trips(ir)) {
                (Some(0), _) => panel.reuse.push(counter),
                (Some(stride), Some(trips)) if stride == panel.length && panel.reuse.is_empty() => {
                    panel.length = panel.length.checked_mul(trips)?;
                    panel.sweep.push(counter);
                }
                (_, Some(1)) => {}
                _ => break,
            }
        }
        let is_reused = panel.reuse.iter().any(|it| it.most_trips(ir) != Some(1));
        let has_next = panel.length < count;
        (is_reused && has_next && panel.length / width >= FEWEST_STEPS).then_some(panel)
    }

    /// Step `s` of use `u` fetches element `(u * steps + s) * pace` of the next panel.
    fn fetch_next(&self, ir: &mut Ir, step: scf::For) {
        let line = (CACHE_LINE_BYTES / element_bytes(ir, self.read.base)).max(1);
        let uses =
            self.reuse.iter().try_fold(1i64, |uses, it| uses.checked_mul(it.most_trips(ir)?));
        let lines = uses.map_or(1, |uses| (self.width - 1) / uses.saturating_mul(line) + 1);
        let b = &mut ir.before(step);
        let [zero, one, width, length, steps, fastest] =
            [0, 1, self.width, self.length, self.length / self.width, lines * line]
                .map(|it| arith::index(b, it));
        let multiply_add = |b: &mut Builder, [left, right, more]: [Value; 3]| {
            let product = b.value(&arith::MULI, &[left, right]);
            b.value(&arith::ADDI, &[product, more])
        };
        // The number of the current trip of a nest, and of all its trips.
        let count = |b: &mut Builder, nest: &[Counter]| {
            nest.iter().fold([zero, one], |[done, all], counter| {
                let [own, trips] =
                    [counter.induction.into(), counter.upper].map(|it| counter.trips_to(b, it));
                [multiply_add(b, [own, all, done]), b.value(&arith::MULI, &[all, trips])]
            })
        };
        let [used, uses] = count(b, &self.reuse);
        let uses = b.value(&arith::MAXSI, &[uses, one]);
        let pace = b.value(&arith::CEILDIVUI, &[width, uses]);
        let pace = b.value(&arith::MINUI, &[pace, fastest]);
        let b = &mut ir.before(ir.terminator(step.body(ir)));
        let [swept, _] = count(b, &self.sweep);
        let done = multiply_add(b, [used, steps, swept]);
        let (wanted, current) =
            (multiply_add(b, [done, pace, length]), b.value(&arith::MULI, &[swept, width]));
        let ahead = b.value(&arith::SUBI, &[wanted, current]);
        let (mut indices, last) = (self.read.indices.clone(), self.read.indices.len() - 1);
        let start = b.value(&arith::ADDI, &[indices[last], ahead]);
        for at in 0..lines {
            let offset = arith::index(b, at * line);
            indices[last] = b.value(&arith::ADDI, &[start, offset]);
            memref::Prefetch::build(b, self.read.base, &indices, false, LOCALITY, true);
        }
    }
}

/// Before the loops over the sum that `step` is the innermost of, fetches what is read after them,
/// and what they start from in the next tile.
fn fetch_around(ir: &mut Ir, step: scf::For, bytes: i64) -> Option<()> {
    let carries = |&op: &Op| ir.is::<scf::For>(op) && !ir.results(op).is_empty();
    let nest: Vec<Op> = ir.ancestry(step).take_while(carries).collect();
    let steps = nest
        .iter()
        .try_fold(1i64, |all, &op| all.checked_mul(Counter::of(ir, op)?.most_trips(ir)?))?;
    let sum = *nest.last().filter(|_| steps >= FEWEST_STEPS)?;
    let is_sum = |&op: &Op| !ir.find::<vector::Contract>(op).is_empty();
    let after = std::iter::successors(ir.next(sum), |&op| ir.next(op)).take_while(|op| !is_sum(op));
    let reads: Vec<Op> = after.flat_map(|op| ir.find::<Transfer>(op)).map(|it| it.0).collect();
    let mut lines = vec![];
    for op in reads {
        for read in large_reads(ir, &[op], bytes) {
            let inner = ir.ancestry(op).skip(1).take_while(|&it| Some(it) != ir.parent(sum));
            let counters = inner.filter_map(|it| Counter::of(ir, it)).collect::<Vec<_>>();
            lines.extend(
                lines_of(ir, &read, &counters, sum).into_iter().flatten().map(|it| (read.base, it)),
            );
        }
    }
    let starts: Vec<Op> = Loop(sum).inits(ir).iter().filter_map(|&it| ir.defining_op(it)).collect();
    for read in large_reads(ir, &starts, bytes) {
        let tiles = ir.ancestry(sum).skip(1).find_map(|op| Counter::of(ir, op));
        let next = |line: Vec<Sum>| {
            let moved = line.into_iter().map(|index| Some(index.clone() + tiles?.stride(&index)?));
            Some((read.base, moved.collect::<Option<_>>()?))
        };
        lines.extend(lines_of(ir, &read, &[], sum).into_iter().flatten().filter_map(next));
    }
    (1..=MOST_LINES).contains(&lines.len()).then_some(())?;
    let b = &mut ir.before(sum);
    for (base, line) in lines {
        let indices: Values = line.iter().map(|index| build_sum(b, index)).collect();
        memref::Prefetch::build(b, base, &indices, false, LOCALITY, true);
    }
    Some(())
}

/// The subscripts of each cache line of `read` in all trips of `counters`, if they are known before `anchor`.
fn lines_of(ir: &Ir, read: &Window, counters: &[Counter], anchor: Op) -> Option<Vec<Vec<Sum>>> {
    let mut first: Vec<Sum> = read.indices.iter().map(|&index| bounds::sum(ir, index)).collect();
    // For each direction: how far one move goes in each dim, and how many places there are.
    let mut moves: Vec<(Vec<i64>, i64)> = vec![];
    for counter in counters {
        let strides =
            first.iter().map(|index| counter.stride(index)).collect::<Option<Vec<_>>>()?;
        for (index, stride) in first.iter_mut().zip(&strides) {
            index.add_term(&Term::Value(counter.induction), -stride / counter.step);
            index.constant += stride / counter.step * counter.lower;
        }
        if strides.iter().any(|&stride| stride != 0) {
            moves.push((strides, counter.most_trips(ir)?));
        }
    }
    let is_known =
        |term: &Term| matches!(*term, Term::Value(value) if ir.is_available(value, anchor));
    let are_known = first.iter().flat_map(Sum::terms).all(|term| is_known(&term.0));
    (are_known && ir.is_available(read.base, anchor)).then_some(())?;
    let line = (CACHE_LINE_BYTES / element_bytes(ir, read.base)).max(1);
    for dim in 0..first.len() {
        let stride = if dim + 1 == first.len() { line } else { 1 };
        let strides = (0..first.len()).map(|it| if it == dim { stride } else { 0 }).collect();
        moves.push((strides, (read.extent_along(dim).size - 1) / stride + 1));
    }
    let count = moves.iter().try_fold(1i64, |count, it| count.checked_mul(it.1))?;
    (count <= MOST_LINES as i64).then_some(())?;
    Some(moves.iter().fold(vec![first], |lines, (strides, places)| {
        let moved = |line: &[Sum], by: i64| {
            line.iter().zip(strides).map(|(index, stride)| index.clone() + stride * by).collect()
        };
        lines.iter().flat_map(|line| (0..*places).map(|by| moved(line, by))).collect()
    }))
}
