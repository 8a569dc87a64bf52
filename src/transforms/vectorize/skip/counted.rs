//! Idle blocks of a counted loop, or of the innermost loop of a structured op.

use super::{Plain, any, changes, require_speculatable};
use crate::diagnostic::Result;
use crate::dialects::affine::AppliedMap;
use crate::dialects::linalg::Structured;
use crate::dialects::scf::{self, Loop};
use crate::dialects::vector::Extent;
use crate::dialects::{affine, arith};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, Ir, Mixed, Mixeds, Op, Type, Value, ValueMap, Values};
use crate::rewrite::erase_dead;
use crate::transforms::loops::{Counted, Range, legalize};
use crate::transforms::structured;
use crate::transforms::vectorize::loops::trips_left;
use crate::transforms::vectorize::structured::{Space, bind_operands, widener};
use crate::transforms::vectorize::widen::{Axis, Tile, Widener};

pub(super) fn skip_in_loop(ir: &mut Ir, op: Op, lanes: i64) -> Result<Op> {
    let target = Counted::normalize(ir, op)?;
    let (op, old, state) = (Op::from(target), target.range(ir), target.iter_args(ir));
    require_speculatable(ir, op, &state)?;
    let Mixed::Static(step) = old.step else {
        return Err(ir.error(op, "the loop's step must be a constant"));
    };
    let (b, mut scalar) = (&mut ir.before(op), op);
    let (blocks, inits) =
        (Range { step: target.step_times(b, lanes)?, ..old.clone() }, target.inits(b));
    let outer = blocks.try_create_loop(b, false, &inits, |b, first, carried| {
        let mut tile = Tile::default();
        let active = trips_left(b, &old.upper, first, step);
        tile.axes.push(Axis { extent: Extent::fixed(lanes), offset: 0.into(), active });
        let body = &mut Widener::new(&Plain, tile, [0][..].into());
        let counter = Dim(0) * step + body.uniform_symbol(b, first.into());
        body.bind_index(b, target.induction(b), counter);
        body.bind_uniform(&state, carried);
        body.speculate(b, target.body(b))?;
        let pairs = state.iter().zip(target.yielded(b));
        let events = pairs.map(|(&state, next)| changes(body, b, state, next)).collect();
        let is_busy = any(body, b, events);

        let (end, next) = (old.end(b), affine::add(b, first.into(), blocks.step));
        let upper = AppliedMap::over(&[Dim(0), Dim(1)], &[end, next]);
        let block = Range { lower: Mixed::from(first).into(), upper, step: old.step };
        let run = |b: &mut Builder| {
            let trip = |b: &mut Builder, counter: Value, carried: &[Value]| {
                let arguments = [&[counter], carried].concat();
                b.clone_body(target.body(b), &arguments, &mut ValueMap::default())
            };
            scalar = block.create_loop(b, false, carried, trip).0;
            b.results(scalar).into()
        };
        Ok(scf::If::create(b, is_busy, &b.types(carried), run, |_| carried.into()).results(b))
    })?;
    let results = Values::from_slice(ir.results(outer));
    ir.forward(op, &[scalar]);
    ir.replace(op, &results);
    finish(ir, outer, scalar)
}

pub(super) fn skip_in_op(ir: &mut Ir, op: Structured, lanes: i64) -> Result<Op> {
    let (loops, first_init) = (op.loop_count(ir), op.input_count(ir));
    let is_reduced = |dim| !op.indexing_maps(ir)[first_init..].iter().any(|map| map.uses_dim(dim));
    let Some(along) = loops.checked_sub(1).filter(|&last| is_reduced(last)) else {
        let error = ir.error(op, "the op's innermost loop must be a reduction");
        return Err(error.help("`interchange` moves one there"));
    };
    // What it holds at first may be undefined, so it cannot be compared with.
    if let Some(unread) = (first_init..ir.operands(op).len()).position(|at| !op.reads(ir, at)) {
        let message = format!("each iteration overwrites output {unread}, so none can be skipped");
        return Err(ir.error(op, message));
    }
    require_speculatable(ir, op.0, &ir.arguments(op.body(ir))[first_init..])?;
    structured::make_points_independent(ir, op)?;
    let mut sizes = Mixeds::from_elem(1.into(), loops);
    sizes[along] = lanes.into();
    let tiled = structured::tile(ir, op.0, &sizes)?;
    let op = Structured(tiled.op);

    let b = &mut ir.before(op);
    let extents: Vec<Extent> =
        sizes.iter().filter_map(|it| it.as_static()).map(Extent::fixed).collect();
    let (sizes, no) = (op.loop_sizes(b), arith::int(b, 0, Type::I1));
    let space = Space { sizes: &sizes, extents: &extents, needs_work: true };
    let is_busy = space.each_tile(b, &[no], &mut |b, tile, earlier| {
        let body = &mut widener(tile, &Vec::from_iter(0..loops));
        bind_operands(b, op, body, b.operands(op).len());
        body.speculate(b, op.body(b))?;
        let state = b.arguments(op.body(b))[first_init..].to_vec();
        let pairs = state.into_iter().zip(op.yielded(b));
        let events = pairs.map(|(state, next)| changes(body, b, state, next)).collect();
        let is_busy = any(body, b, events);
        Ok([b.value(&arith::ORI, &[earlier[0], is_busy])][..].into())
    })?;
    let unchanged: Values =
        op.inits(b).into_iter().filter(|&init| b.ty(init).is_tensor()).collect();
    scf::If::around(ir, op.0, is_busy[0], |_| unchanged);
    finish(ir, Loop(tiled.loops[0]), op.0)
}

fn finish(ir: &mut Ir, outer: Loop, scalar: Op) -> Result<Op> {
    super::keep_defined(ir, outer.0)?;
    erase_dead(ir, outer.0);
    legalize(ir, outer)?;
    Ok(scalar)
}
