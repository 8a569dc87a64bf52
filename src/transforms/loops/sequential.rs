//! Turns a parallel loop into a nest of `for` loops.

use super::{Range, legalize, to_scf};
use crate::diagnostic::Result;
use crate::dialects::scf::{self, Loop};
use crate::dialects::{affine, shaped, tensor};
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
    let arguments = Values::from_slice(b.arguments(body));
    for (old, &new) in arguments.into_iter().zip(inductions.iter().chain(&carried)) {
        b.replace_uses(old, new);
    }
    b.body_ops(body).into_iter().for_each(|op| b.insert(op, point));
    for (write, at) in writes.into_iter().zip(positions.into_iter().flatten()) {
        let (part, slice) = (write.source(b), shaped::Slice::of(b, write));
        carried[at] = shaped::insert_slice(b, part, carried[at], &slice);
    }
    for (at, part) in target.yielded(b).into_iter().enumerate() {
        let combiner = scf::Reduce(end).combiner(b, at);
        carried[at] = b.inline_block(combiner, &[carried[at], part], point)[0];
    }
    carried
}
