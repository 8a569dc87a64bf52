//! Turns a parallel loop into a nest of `for` loops.

use super::{Range, legalize, to_scf};
use crate::analysis::bounds::{self, Bounds};
use crate::diagnostic::Result;
use crate::dialects::scf::{self, Loop};
use crate::dialects::shaped::{self, Slice};
use crate::dialects::{affine, tensor};
use crate::ir::{Builder, Ir, Op, Value, Values};

/// Runs the points of a parallel loop in row-major order. Returns the outermost of the new loops,
/// of which there is one for each induction variable.
pub fn make_sequential(ir: &mut Ir, mut target: Loop) -> Result<Option<Loop>> {
    if !ir.results(target).is_empty() && ir.is::<affine::Parallel>(target.0) {
        target = Loop(to_scf(ir, target.0)?);
        legalize(ir, target)?;
    }
    let ranges: Vec<Range> = target.axes(ir).into_iter().flatten().map(Range::from).collect();
    let inits = target.inits(ir);
    let results = nest(&mut ir.before(target), target, &ranges, &[], &inits);
    let outermost = ir.previous(target).filter(|_| !ranges.is_empty());
    ir.forward(target, outermost.as_slice());
    ir.replace(target, &results);
    Ok(outermost.map(Loop))
}

fn nest(
    b: &mut Builder,
    target: Loop,
    ranges: &[Range],
    inductions: &[Value],
    carried: &[Value],
) -> Values {
    let Some((range, deeper)) = ranges.split_first() else {
        return inline_point(b, target, inductions, carried);
    };
    let new = range.create_loop(
        b,
        b.is::<affine::Parallel>(target.0),
        carried,
        |b, induction, carried| {
            nest(b, target, deeper, &[inductions, &[induction]].concat(), carried)
        },
    );
    b.results(new).into()
}

/// Moves the body of a parallel loop to the builder, for the point `inductions`. Returns what its
/// reductions or its writes to shared tensors make of `carried`.
pub fn inline_point(
    b: &mut Builder,
    target: Loop,
    inductions: &[Value],
    carried: &[Value],
) -> Values {
    let (body, point) = (target.body(b), b.point);
    let (end, mut carried): (Op, Values) = (b.terminator(body), carried.into());
    let writes = b.find::<tensor::ParallelInsertSlice>(end);
    let positions: Vec<_> =
        writes.iter().map(|write| target.carried_position(b, write.dest(b))).collect();
    read_others_from_inits(b, target, &writes);
    let arguments = Values::from_slice(b.arguments(body));
    for (old, &new) in arguments.into_iter().zip(inductions.iter().chain(&carried)) {
        b.replace_uses(old, new);
    }
    b.body_ops(body).into_iter().for_each(|op| b.insert(op, point));
    for (write, at) in writes.into_iter().zip(positions.into_iter().flatten()) {
        let (part, slice) = (write.source(b), Slice::of(b, write));
        carried[at] = shaped::insert_slice(b, part, carried[at], &slice);
    }
    for (at, part) in target.yielded(b).into_iter().enumerate() {
        let combiner = scf::Reduce(end).combiner(b, at);
        carried[at] = b.inline_block(combiner, &[carried[at], part], point)[0];
    }
    carried
}

/// Each point sees the shared tensors as they were before the loop. Once the points run in turn,
/// that stays true only of the parts that the point itself is to write.
fn read_others_from_inits(ir: &mut Ir, target: Loop, writes: &[tensor::ParallelInsertSlice]) {
    if !ir.is::<scf::Forall>(target.0) {
        return;
    }
    for (shared, init) in target.iter_args(ir).into_iter().zip(target.inits(ir)) {
        let own: Vec<Slice> = writes
            .iter()
            .filter(|write| write.dest(ir) == shared)
            .map(|&write| Slice::of(ir, write))
            .collect();
        ir.replace_uses_if(shared, init, |ir, used| {
            let is_within = |part: Slice| own.iter().any(|whole| holds(ir, used.op, whole, &part));
            let is_written = ir.is::<tensor::ParallelInsertSlice>(used.op) && used.index > 0;
            let is_own =
                ir.is::<tensor::ExtractSlice>(used.op) && is_within(Slice::of(ir, used.op));
            !(is_written || is_own || ir.is::<shaped::Dim>(used.op))
        });
    }
}

/// Whether `part` is shown at `place` to lie within `whole`.
fn holds(ir: &Ir, place: Op, whole: &Slice, part: &Slice) -> bool {
    let known = Bounds::at(ir, place);
    let span = |slice: &Slice, dim: usize| {
        let start = bounds::sum(ir, slice.offsets[dim]);
        (start.clone(), start + bounds::sum(ir, slice.sizes[dim]))
    };
    let holds_dim = |dim| {
        let ((start, end), (from, to)) = (span(whole, dim), span(part, dim));
        let is_dense = [whole, part].iter().all(|slice| slice.strides[dim] == 1.into());
        is_dense && known.at_most(&start, &from) && known.at_most(&to, &end)
    };
    whole == part || (0..whole.sizes.len()).all(holds_dim)
}
