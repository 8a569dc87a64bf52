//! Running the op that uses a loop's result on each tile as soon as that is done.
//!
//! The loop's result must be a [`TiledOutput`], so that each tile is final once it is written. That
//! tile is mapped through the consumer's operand to ranges of the consumer's loops, which must be
//! legal to tile in that order. The consumer's outputs become further values that the nest carries,
//! and a result that then has no user is no longer carried.
//!
//! All else that the consumer needs must be available before the loop.

use super::current;
use super::outputs::{NewOutput, TiledOutput, real_uses, stepping_dims};
use crate::analysis::bounds::{is_multiple_of, same_slice};
use crate::diagnostic::Result;
use crate::dialects::scf::Loop;
use crate::dialects::{affine, shaped};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, DYNAMIC, Ir, Mixed, Op, Value, Values};
use crate::transforms::motion::{has_effects, make_available};
use crate::transforms::structured::order::{self, Step};
use crate::transforms::structured::reach::{Cut, Reach};
use crate::transforms::structured::tileable::{Operand, Tileable, working_op};
use crate::transforms::tidy::ask_instead;

pub(super) fn fuse(ir: &mut Ir, whole: &Tileable, scope: Loop) -> Result<Op> {
    let op = whole.op;
    if has_effects(ir, op) || ir.block_of(op) != ir.block_of(scope) {
        return Err(
            ir.error(op, "a consumer must follow the loop in its block, and have no side effects")
        );
    }
    let operands: Vec<&Operand> = whole.inputs.iter().chain(&whole.inits).collect();
    let sources = operands.iter().map(|operand| source(ir, op, scope, operand.value));
    let sources = sources.collect::<Result<Vec<Option<TiledOutput>>>>()?;
    let (first, leader) = (sources.iter().enumerate())
        .find_map(|(at, source)| Some((at, source.as_ref()?)))
        .ok_or_else(|| {
            ir.error(op, "it uses the loop's result, but not as a tensor to cut into tiles")
        })?;
    let mut nest = leader.nest();
    let cuts = cuts_for(ir, whole, operands[first], leader)?;

    for (_, position) in sources.iter().flatten().map(|source| source.loops[0]) {
        ask_instead(ir, ir.results(scope)[position], scope.inits(ir)[position]);
    }
    let is_source = |value: &Value| {
        sources.iter().zip(&operands).any(|(it, operand)| it.is_some() && operand.value == *value)
    };
    // The destination of a pad is no operand of it.
    let needs = ir.needs(op).into_iter().chain(whole.init_values());
    let others: Vec<Value> = needs.filter(|value| !is_source(value)).collect();
    if ir.captures(op).iter().any(is_source) || !make_available(ir, &others, scope.0) {
        return Err(
            ir.error(op, "it also needs a value that is not known until the loop has ended")
        );
    }

    // From here on the op is described by the loop's initial values, which have the same sizes.
    let whole = &before_loop(ir, whole, scope);
    let operands: Vec<&Operand> = whole.inputs.iter().chain(&whole.inits).collect();
    let anchor = ir.terminator(nest[nest.len() - 1].body(ir));
    let b = &mut ir.before(anchor);
    let mut spans: Vec<_> = operands.iter().map(|operand| whole.span(b, operand, &cuts)).collect();
    // `reading` has made these runs the same, though their arithmetic does not show it.
    for (dim, reach) in operands[first].reach.iter().enumerate() {
        if reach.as_packed_loop().is_some() && reach.is_cut(&cuts) {
            (spans[first].offsets[dim], spans[first].sizes[dim]) =
                (leader.slice.offsets[dim], leader.slice.sizes[dim]);
        }
    }
    let mut parts = whole.input_parts(b, &cuts);
    let outputs: Vec<NewOutput> =
        whole.inits.iter().map(|init| NewOutput::add(ir, &mut nest, init.value)).collect();
    let b = &mut ir.before(anchor);
    for (output, span) in outputs.iter().zip(&spans[whole.inputs.len()..]) {
        parts.push(shaped::extract_slice(b, output.carried, span));
    }
    for (at, source) in sources.iter().enumerate() {
        let Some(source) = source else { continue };
        if source.nest() != leader.nest() || !same_slice(b, &source.slice, &spans[at]) {
            return Err(b.error(
                op,
                format!("it needs more of operand {at} than the tile that the loop has just made"),
            ));
        }
        parts[at] = shaped::cast(b, source.tile(b), b.ty(parts[at]));
    }
    let (inputs, destinations) = parts.split_at(whole.inputs.len());
    let tile = whole.build_on(b, &cuts, inputs, destinations);
    for (at, output) in outputs.iter().enumerate() {
        output.write(ir, nest[nest.len() - 1], ir.results(tile)[at], &spans[inputs.len() + at]);
    }
    let results: Values =
        outputs.iter().map(|output| ir.results(nest[0])[output.position]).collect();
    let tile = working_op(ir, tile);
    ir.forward(op, &[tile]);
    ir.replace(op, &results);
    drop_unused(ir, nest[0], sources.iter().flatten().map(|source| source.loops[0].1).collect());
    Ok(tile)
}

/// How the loop writes `value`, if that is one of its results.
fn source(ir: &Ir, op: Op, scope: Loop, value: Value) -> Result<Option<TiledOutput>> {
    let Some(position) = ir.results(scope).iter().position(|&result| result == value) else {
        return Ok(None);
    };
    let output =
        TiledOutput::of(ir, scope, position).filter(|output| NewOutput::fits(ir, &output.nest()));
    output.map(Some).ok_or_else(|| {
        ir.error(op, "no tile of the loop's result is final before the loop has ended")
            .at(ir.span(scope), "the loop")
            .help("fuse into a parallel loop around the loops over the reduction")
    })
}

/// The tile of the consumer that reads the slice of `output` through `operand`.
fn cuts_for(
    ir: &mut Ir,
    whole: &Tileable,
    operand: &Operand,
    output: &TiledOutput,
) -> Result<Vec<Option<Cut>>> {
    let (mut cuts, mut steps) = (vec![None; whole.loops], vec![]);
    for (axis, dim) in stepping_dims(ir, &output.nest(), &output.slice).unwrap_or_default() {
        let (reach, slice) = (&operand.reach[dim], &output.slice);
        let along = reach.as_loop().or(reach.as_packed_loop()).ok_or_else(|| {
            ir.error(
                whole.op,
                format!("it does not read dim {dim} of the loop's result element by element"),
            )
        })?;
        let run = Cut { offset: slice.offsets[dim], size: slice.sizes[dim] };
        let innermost = output.loops[output.loops.len() - 1].0;
        let b = &mut ir.before(ir.terminator(innermost.body(ir)));
        cuts[along] = Some(reading(b, whole, (operand, dim), run, axis.step)?);
        steps.push(Step { along, size: axis.step.as_static() });
    }
    let loops: Vec<usize> = steps.iter().map(|step| step.along).collect();
    if (1..loops.len()).any(|at| loops[..at].contains(&loops[at])) {
        return Err(ir.error(whole.op, "it reads only a diagonal of the loop's result"));
    }
    whole.check_cuts(ir, &loops)?;
    if let Some(op) = ir.cast(whole.op) {
        order::check_tiling(ir, op, &steps)?;
        if !output.nest().iter().all(|level| level.is_sequential(ir)) {
            order::check_parallel(ir, op, &loops)?;
        }
    }
    let accumulates = whole.inits.iter().any(|init| {
        loops.iter().any(|&along| !init.reach.iter().any(|reach| reach.as_loop() == Some(along)))
    });
    if accumulates
        && whole.inits.iter().any(|init| ir.defining_op(init.value) == Some(output.loops[0].0.0))
    {
        return Err(ir.error(whole.op, "it accumulates into a result of the loop"));
    }
    Ok(cuts)
}

/// The run of a loop of `whole` that reads just `run` of a dim. Such runs start `step` apart.
fn reading(
    b: &mut Builder,
    whole: &Tileable,
    (operand, dim): (&Operand, usize),
    run: Cut,
    step: Mixed,
) -> Result<Cut> {
    match operand.reach[dim] {
        Reach::Blocks { size, .. } if is_multiple_of(b, step, size) => Ok(Cut {
            offset: affine::apply(b, Dim(0).floor_div(Dim(1)), &[run.offset, size]),
            size: affine::apply(b, Dim(0).ceil_div(Dim(1)), &[run.size, size]),
        }),
        Reach::Blocks { .. } => Err(b.error(
            whole.op,
            format!("the loop's tiles along dim {dim} are not whole packed tiles"),
        )),
        Reach::BlockOf { along, size } => {
            let (length, count) = (whole.extent(b, along), b.ty(operand.value).shape()[dim]);
            let operands = [run.offset, run.size, size, length];
            let (start, span) = (Dim(0) * Dim(2), Dim(1) * Dim(2));
            // The last packed tile may end early, and any after it are dropped.
            let room =
                |blocks: i64| size.as_static()?.checked_mul(blocks).filter(|_| count != DYNAMIC);
            let ends = length.as_static().zip(room(count.max(1) - 1));
            let starts_inside = ends.is_some_and(|(length, last_start)| last_start < length);
            let offset =
                affine::min(b, &[start, Dim(3)][..if starts_inside { 1 } else { 2 }], &operands);
            let is_full = length.as_static().is_some() && length.as_static() == room(count);
            let operands = [offset, run.size, size, length];
            let size =
                affine::min(b, &[span, Dim(3) - Dim(0)][..if is_full { 1 } else { 2 }], &operands);
            Ok(Cut { offset, size })
        }
        _ => Ok(run),
    }
}

fn before_loop(ir: &Ir, whole: &Tileable, scope: Loop) -> Tileable {
    let mut earlier = whole.clone();
    for operand in earlier.inputs.iter_mut().chain(&mut earlier.inits) {
        if let Some(position) = ir.results(scope).iter().position(|&it| it == operand.value) {
            operand.value = scope.inits(ir)[position];
        }
    }
    earlier
}

/// Stops carrying the tensors at `positions` that only the consumer wanted.
fn drop_unused(ir: &mut Ir, outer: Loop, mut positions: Vec<usize>) {
    positions.sort_unstable();
    positions.dedup();
    for position in positions.into_iter().rev() {
        let outer = Loop(current(ir, outer.0));
        if real_uses(ir, ir.results(outer)[position]).is_empty()
            && let Some(output) = TiledOutput::of(ir, outer, position)
        {
            output.drop(ir);
        }
    }
}
