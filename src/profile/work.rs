//! The arithmetic and the data that each op of a payload stands for, in one call.
//!
//! The function is specialized to the sizes of the arguments and simplified, so that the extents of
//! structured ops become constants. A loop's trips may still depend on the loops around it. So each
//! body is counted at the first, middle and last trip, with the weights of Simpson's rule, which is
//! exact for triangular and tetrahedral nests. Each branch counts as taken.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use crate::analysis::bounds::{self, Sum, Term};
use crate::diagnostic::Result;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::scf::{Axis, Loop};
use crate::dialects::{arith, shaped, tensor};
use crate::ir::{Access, Attr, Dense, Ir, Module, Op, Traits, Type, UnitId, Value};
use crate::runtime::Datum;
use crate::transforms::canonicalize::canonicalize;
use crate::transforms::{loops, structured};

/// Loops inside this many others are counted at their middle trip alone.
const SAMPLED_DEPTH: usize = 6;
/// How many levels of calls are looked into.
const CALL_DEPTH: usize = 4;

/// A count is NaN where a size is not known.
#[derive(Default)]
pub struct Work {
    /// By location.
    ops: FxHashMap<u32, OpWork>,
    /// For the location of each op in a structured op's body, that of the structured op.
    owners: FxHashMap<u32, u32>,
}

#[derive(Default)]
struct OpWork {
    flops: f64,
    /// Whether it works on whole tensors or buffers, and not on single elements.
    is_whole: bool,
    accesses: FxHashMap<(Value, bool), Traffic>,
}

/// The reads, or the writes, of one tensor or buffer.
#[derive(Clone, Copy, Default)]
struct Traffic {
    bytes: f64,
    /// No more than this can be distinct.
    size: f64,
    is_tensor: bool,
}

impl Work {
    /// The work of the function `entry` of an unscheduled module, when called with `arguments`.
    pub fn of(mut module: Module, entry: UnitId, arguments: &[Datum]) -> Result<Self> {
        for _ in 0..CALL_DEPTH {
            let function = module.root_of(entry);
            loops::inline(&mut module, &[function])?;
        }
        let (ir, mut work) = (module.unit_mut(entry), Self::default());
        specialize(ir, arguments);
        structured::decompose(ir, ir.root())?;
        canonicalize(ir, ir.root())?;
        Counter { ir, work: &mut work, inductions: FxHashMap::default() }.inside(ir.root(), 1.0);
        Ok(work)
    }

    /// The structured op in whose body `location` lies, or else `location` itself.
    pub(super) fn owner(&self, location: u32) -> u32 {
        self.owners.get(&location).copied().unwrap_or(location)
    }

    pub(super) fn is_whole_op(&self, location: u32) -> bool {
        self.ops.get(&location).is_some_and(|op| op.is_whole)
    }

    /// The whole op with the most arithmetic among `members`, or `own` if none has more.
    pub(super) fn heaviest(&self, own: u32, members: &IndexSet<u32>) -> u32 {
        let flops = |location| self.flops(&[location]).unwrap_or(0.0);
        let whole = members.iter().copied().filter(|&it| self.is_whole_op(it));
        whole.fold(own, |best, other| if flops(other) > flops(best) { other } else { best })
    }

    fn known(&self, locations: &[u32]) -> impl Iterator<Item = &OpWork> {
        locations.iter().filter_map(|location| self.ops.get(location))
    }

    pub(super) fn flops(&self, locations: &[u32]) -> Option<f64> {
        Some(self.known(locations).map(|op| op.flops).sum()).filter(|&flops: &f64| flops > 0.0)
    }

    /// A tensor that one of the ops makes and another reads never leaves their loops.
    pub(super) fn bytes(&self, locations: &[u32]) -> Option<f64> {
        let mut all: FxHashMap<(Value, bool), Traffic> = FxHashMap::default();
        for (&key, &more) in self.known(locations).flat_map(|op| &op.accesses) {
            all.entry(key).and_modify(|traffic| traffic.bytes += more.bytes).or_insert(more);
        }
        let is_inner = |value, written: bool| all.contains_key(&(value, !written));
        let outer = all
            .iter()
            .filter(|((value, written), it)| !(it.is_tensor && is_inner(*value, *written)));
        let bytes = outer.map(|(_, it)| if it.size < it.bytes { it.size } else { it.bytes });
        Some(bytes.sum()).filter(|&bytes: &f64| bytes > 0.0)
    }
}

/// Gives the function's arguments the sizes and the integers of `arguments`.
fn specialize(ir: &mut Ir, arguments: &[Datum]) {
    let body = ir.body(ir.root());
    for (parameter, datum) in ir.arguments(body).to_vec().into_iter().zip(arguments) {
        let (ty, uses) = (ir.ty(parameter), ir.uses(parameter).to_vec());
        let start = ir.start_of(body);
        let b = &mut ir.at(start);
        let known = match datum {
            Datum::Scalar(bits, _) if !ty.is_float() => {
                arith::constant(b, Attr::from_bits(*bits, ty))
            }
            Datum::Array(array) if ty.is_ranked() && ty.layout().is_none() => {
                b.set_type(parameter, shaped::with_shape(ty, array.shape()));
                shaped::cast(b, parameter, ty)
            }
            _ => continue,
        };
        uses.into_iter().for_each(|used| ir.set_operand(used, known));
    }
}

struct Counter<'a> {
    ir: &'a Ir,
    work: &'a mut Work,
    /// The trip that each loop around the current op is at.
    inductions: FxHashMap<Value, i64>,
}

impl Counter<'_> {
    fn inside(&mut self, op: Op, times: f64) {
        let ir = self.ir;
        let blocks = ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        for inner in blocks.flat_map(|&block| ir.ops(block)) {
            if let Some(structured) = ir.cast::<Structured>(inner) {
                self.structured(structured, times);
            } else if let Some(axes) = ir.cast::<Loop>(inner).and_then(|it| it.axes(ir)) {
                self.over(&axes, inner, times);
            } else if ir.has(inner, Traits::LOOP) {
                self.inside(inner, f64::NAN);
            } else {
                self.simple(inner, times);
                self.inside(inner, times);
            }
        }
    }

    fn over(&mut self, axes: &[Axis], op: Op, times: f64) {
        let Some((axis, inner)) = axes.split_first() else { return self.inside(op, times) };
        let Some([start, step, trips]) = self.range(axis) else {
            return self.over(inner, op, f64::NAN);
        };
        let (middle, count) = ((trips - 1) / 2, trips as f64);
        // With these weights the sum over whole trips of a quadratic is exact.
        let edge = count * (count + 1.0) / (6.0 * (count - 1.0));
        let samples = match trips {
            ..=0 => vec![],
            _ if self.inductions.len() >= SAMPLED_DEPTH => vec![(middle, count)],
            1..=3 => (0..trips).map(|trip| (trip, 1.0)).collect(),
            _ if trips % 2 == 1 => vec![(0, edge), (middle, count - 2.0 * edge), (trips - 1, edge)],
            _ => {
                let half = count / 2.0 - edge;
                vec![(0, edge), (middle, half), (middle + 1, half), (trips - 1, edge)]
            }
        };
        for (trip, weight) in samples {
            self.inductions.insert(axis.induction, start.wrapping_add(trip.wrapping_mul(step)));
            self.over(inner, op, times * weight);
        }
        self.inductions.remove(&axis.induction);
    }

    /// The start, the step and the number of trips.
    fn range(&self, axis: &Axis) -> Option<[i64; 3]> {
        let all = |map| -> Option<Vec<i64>> {
            bounds::of_map(self.ir, map).iter().map(|sum| self.evaluate(sum)).collect()
        };
        let (start, end) =
            (all(&axis.lower)?.into_iter().max()?, all(&axis.upper)?.into_iter().min()?);
        let step = self.evaluate(&bounds::sum(self.ir, axis.step)).filter(|&step| step > 0)?;
        Some([start, step, end.checked_sub(start)?.checked_add(step - 1)?.div_euclid(step)])
    }

    fn evaluate(&self, sum: &Sum) -> Option<i64> {
        sum.terms().iter().try_fold(sum.constant, |total, (term, factor)| {
            let value = match term {
                Term::Value(value) if let Some(&trip) = self.inductions.get(value) => trip,
                Term::Nonlinear(op, both) => {
                    op.apply(self.evaluate(&both.0)?, self.evaluate(&both.1)?)?
                }
                _ => bounds::upper_bound(self.ir, &Sum::atom(term.clone()))?,
            };
            total.checked_add(value.checked_mul(*factor)?)
        })
    }

    fn size(&self, shaped: Value, dim: usize) -> f64 {
        self.evaluate(&bounds::dim(self.ir, shaped, dim)).map_or(f64::NAN, |size| size as f64)
    }

    fn entry(&mut self, op: Op) -> &mut OpWork {
        self.work.ops.entry(self.ir.location(op)).or_default()
    }

    /// Counts `elements` of `shaped`, or all of it, as read or written by `op`.
    fn access(
        &mut self,
        op: Op,
        shaped: Value,
        is_written: bool,
        elements: Option<f64>,
        times: f64,
    ) {
        let ty = self.ir.ty(shaped);
        if ty.is_ranked() && (ty.is_tensor() || ty.is_memref()) {
            let count: f64 = (0..ty.rank()).map(|dim| self.size(shaped, dim)).product();
            let each = Dense::element_bytes(ty.element()) as f64;
            let whole = Traffic { bytes: 0.0, size: count * each, is_tensor: ty.is_tensor() };
            let key = (behind_reshapes(self.ir, shaped), is_written);
            let work = self.entry(op);
            work.is_whole |= elements.is_none();
            work.accesses.entry(key).or_insert(whole).bytes +=
                elements.unwrap_or(count) * each * times;
        }
    }

    fn structured(&mut self, op: Structured, times: f64) {
        let ir = self.ir;
        let extents = op.loop_sources(ir).into_iter().map(|(shaped, dim)| self.size(shaped, dim));
        let points = extents.product::<f64>() * times;
        for inner in ir.descendants(op).skip(1) {
            self.work.owners.insert(ir.location(inner), ir.location(op));
            self.entry(op.0).flops += flops(ir, inner, true) * points;
            if let Some(gather) = ir.cast::<tensor::Extract>(inner) {
                self.access(op.0, ir.operands(gather)[0], false, Some(1.0), points);
            }
        }
        for (position, &operand) in ir.operands(op).iter().enumerate() {
            if op.reads(ir, position) {
                self.access(op.0, operand, false, None, times);
            }
        }
        let outputs = if op.is_on_tensors(ir) { ir.results(op).into() } else { op.inits(ir) };
        outputs.into_iter().for_each(|output| self.access(op.0, output, true, None, times));
    }

    fn simple(&mut self, op: Op, times: f64) {
        let ir = self.ir;
        if flops(ir, op, false) > 0.0 {
            self.entry(op).flops += flops(ir, op, false) * times;
        }
        let types = || ir.operands(op).iter().chain(ir.results(op)).map(|&value| ir.ty(value));
        let is_buffer = |ty: &Type| ty.is_tensor() || ty.is_memref();
        if ir.has(op, Traits::VIEW) || ir.has(op, Traits::TERMINATOR) || ir.is::<shaped::Dim>(op) {
            return;
        }
        let is_copy = types().filter(is_buffer).count() > 1 && !ir.is::<tensor::Insert>(op);
        if is_copy {
            // Whatever it writes into, it moves as much as it reads.
            let destinations = Destination::operands(ir, op);
            let read = (0..ir.operands(op).len()).filter(|at| !destinations.contains(at));
            read.for_each(|at| self.access(op, ir.operands(op)[at], false, None, times));
            let results = ir.results(op).iter().filter(|_| destinations.is_empty());
            return results.for_each(|&result| self.access(op, result, true, None, times));
        }
        let lanes = types().filter(|ty| ty.is_vector()).filter_map(|ty| ty.element_count()).max();
        for (buffer, access) in
            ir.accesses(op).filter(|it| it.1.intersects(Access::READ | Access::WRITE))
        {
            self.access(
                op,
                buffer,
                access.contains(Access::WRITE),
                Some(lanes.unwrap_or(1) as f64),
                times,
            );
        }
    }
}

/// One for each lane of arithmetic or of a math function. Integers count only in a structured op,
/// where they are data and not addresses.
fn flops(ir: &Ir, op: Op, counts_integers: bool) -> f64 {
    let (Some(&operand), &[result]) = (ir.operands(op).first(), ir.results(op)) else { return 0.0 };
    let ty = ir.ty(result);
    let is_data = ty.element().is_float() || counts_integers && ty.is_integer() && ty != Type::I1;
    if !(ir.has(op, Traits::ELEMENTWISE) && is_data && ir.ty(operand) == ty) {
        return 0.0;
    }
    let each = if ir.operands(op).len() == 3 { 2.0 } else { 1.0 };
    each * if ty.is_shaped() {
        ty.element_count().map_or(f64::NAN, |count| count as f64)
    } else {
        1.0
    }
}

fn behind_reshapes(ir: &Ir, mut value: Value) -> Value {
    while let Some(op) = ir.defining_op(value)
        && (ir.is::<tensor::ExpandShape>(op)
            || ir.is::<tensor::CollapseShape>(op)
            || ir.is::<tensor::Cast>(op))
    {
        value = ir.operands(op)[0];
    }
    value
}
