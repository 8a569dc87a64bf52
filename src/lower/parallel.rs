//! Leaves `scf.parallel` exactly where a loop is to run on threads, and `scf.for` everywhere else.

use crate::diagnostic::Result;
use crate::dialects::scf::{self, Loop};
use crate::ir::{Builder, Ir, Op, Value, Values};
use crate::transforms::loops::{Range, build_bounds};

/// Runs after bufferization and [`lower_loops`](super::affine::lower_loops). Of nested loops that
/// are marked for threads, the outermost gets them.
pub fn lower_parallel(ir: &mut Ir, root: Op) -> Result<()> {
    for target in ir.find::<Loop>(root) {
        if target.is_sequential(ir) {
            continue;
        }
        let is_forall = ir.is::<scf::Forall>(target.0);
        if is_forall && !ir.results(target).is_empty() {
            return Err(ir.error(target, "`scf.forall` still has shared tensors"));
        }
        let is_outermost = ir.enclosing::<scf::Parallel>(target).is_none();
        if !(target.runs_on_threads(ir) && is_outermost && target.rank(ir) > 0) {
            let ranges: Vec<Range> =
                target.axes(ir).into_iter().flatten().map(Range::from).collect();
            let inits = target.inits(ir);
            let results = sequential(&mut ir.before(target), target, &ranges, &[], &inits);
            ir.replace(target, &results);
        } else if is_forall {
            let (body, b) = (target.body(ir), &mut ir.before(target));
            let [lower, upper, steps] = build_bounds(b, target);
            let threaded = scf::Parallel::create(b, &lower, &upper, &steps, |_, _| {});
            let (inductions, start) =
                (Loop(threaded.0).inductions(ir), ir.start_of(ir.body(threaded)));
            ir.inline_block(body, &inductions, start);
            Loop(threaded.0).run_on_threads(ir);
            ir.replace_with(target, threaded);
        }
    }
    Ok(())
}

/// Builds a loop for each of `ranges`, around the body of `target`, which moves into them.
fn sequential(
    b: &mut Builder,
    target: Loop,
    ranges: &[Range],
    inductions: &[Value],
    carried: &[Value],
) -> Values {
    if let Some((range, deeper)) = ranges.split_first() {
        let new = range.create_loop(b, false, carried, |b, induction, carried| {
            sequential(b, target, deeper, &[inductions, &[induction]].concat(), carried)
        });
        return b.results(new).into();
    }
    let (body, point) = (target.body(b), b.point);
    let (end, parts) = (b.terminator(body), Values::from_slice(b.arguments(body)));
    parts.into_iter().zip(inductions).for_each(|(old, &new)| b.replace_uses(old, new));
    b.body_ops(body).into_iter().for_each(|op| b.insert(op, point));
    let combine = |(at, &running): (usize, &Value)| {
        let (combiner, part) = (scf::Reduce(end).combiner(b, at), b.operands(end)[at]);
        b.inline_block(combiner, &[running, part], point)[0]
    };
    carried.iter().enumerate().map(combine).collect()
}
