//! Tensors that a nest of loops writes tile by tile: finding, adding and dropping them.
//!
//! Such a tensor is passed down the nest untouched, and the innermost loop reads and replaces one
//! slice of it. If [the slices partition it](partitions), each tile is final once it is written,
//! and no trip sees another's. That is what lets a producer or a consumer run tile by tile.

use crate::analysis::bounds::{self, Sum, is_multiple_of, is_whole_dim, same_slice};
use crate::dialects::scf::{Axis, Forall, Loop};
use crate::dialects::shaped::{self, Slice, Window};
use crate::dialects::{affine, tensor};
use crate::ir::{AffineExpr, AffineOp, Ir, Mixed, Op, Point, Use, Value, Values};
use crate::transforms::structured::nest::insert_in_parallel;

/// A tensor that passes down a nest of loops, the innermost of which replaces one slice of it.
/// The slices of all iterations together are the whole tensor, and no two overlap.
pub struct TiledOutput {
    /// Outermost first, each with the position at which it carries the tensor.
    pub loops: Vec<(Loop, usize)>,
    pub slice: Slice,
    /// The ops that take the slice out.
    pub reads: Vec<Window>,
    /// The op that puts the new slice in.
    pub write: Op,
}

/// The users of `value`, but for those that only ask for its size.
pub fn real_uses(ir: &Ir, value: Value) -> Vec<Use> {
    ir.uses(value).iter().copied().filter(|used| !ir.is::<shaped::Dim>(used.op)).collect()
}

/// The position at which `used` is an initial value of a loop.
pub fn as_init(ir: &Ir, used: Use) -> Option<(Loop, usize)> {
    let outer = ir.cast::<Loop>(used.op)?;
    let position = (0..outer.inits(ir).len()).find(|&at| outer.init_use(ir, at) == used)?;
    (position < outer.iter_args(ir).len()).then_some((outer, position))
}

impl TiledOutput {
    /// What `outer` carries at `position`, if it is such a tensor.
    pub fn of(ir: &Ir, outer: Loop, position: usize) -> Option<Self> {
        let mut loops = vec![];
        let mut level = (outer, position);
        let uses = loop {
            loops.push(level);
            let uses = real_uses(ir, *level.0.iter_args(ir).get(level.1)?);
            match uses[..] {
                [only] if let Some(inner) = as_init(ir, only) => {
                    is_passed_up(ir, level, ir.results(inner.0)[inner.1]).then_some(())?;
                    level = inner;
                }
                _ => break uses,
            }
        };
        let (reads, writes): (Vec<Use>, _) =
            uses.into_iter().partition(|it| ir.is::<Window>(it.op));
        let [Use { op: write, .. }] = writes[..] else { return None };
        let (part, dest) = match ir.cast::<tensor::InsertSlice>(write) {
            Some(insert) if is_passed_up(ir, level, insert.result(ir)) => {
                (insert.source(ir), insert.dest(ir))
            }
            _ => ir
                .cast::<tensor::ParallelInsertSlice>(write)
                .map(|it| (it.source(ir), it.dest(ir)))?,
        };
        let (slice, reads) = (Slice::of(ir, write), reads.iter().map(|read| Window(read.op)));
        let reads: Vec<Window> = reads.collect();
        let is_the_slice = |read: &Window| {
            ir.parent(*read) == Some(level.0.0)
                && ir.ty(ir.result(*read)).rank() == slice.sizes.len()
                && same_slice(ir, &read.slice(ir), &slice)
        };
        let nest: Vec<Loop> = loops.iter().map(|level| level.0).collect();
        let is_tiled = dest == level.0.iter_args(ir)[level.1]
            && ir.ty(part).rank() == slice.sizes.len()
            && reads.iter().all(is_the_slice)
            && partitions(ir, &nest, &slice, outer.inits(ir)[position]);
        is_tiled.then_some(Self { loops, slice, reads, write })
    }

    pub fn nest(&self) -> Vec<Loop> {
        self.loops.iter().map(|level| level.0).collect()
    }

    /// The new contents of the slice.
    pub fn tile(&self, ir: &Ir) -> Value {
        match ir.cast::<tensor::InsertSlice>(self.write) {
            Some(insert) => insert.source(ir),
            None => tensor::ParallelInsertSlice(self.write).source(ir),
        }
    }

    /// Stops carrying the tensor, whose final value must be unused. Each slice is read before it
    /// is written, so it can as well come from the initial value.
    pub fn drop(self, ir: &mut Ir) {
        let (outer, position) = self.loops[0];
        let init = outer.inits(ir)[position];
        for &(level, position) in &self.loops {
            ir.replace_uses(level.iter_args(ir)[position], init);
            ir.replace_uses(ir.results(level)[position], init);
        }
        ir.replace(self.write, &[init][..ir.results(self.write).len()]);
        for &(level, position) in self.loops.iter().rev() {
            let keep: Vec<bool> = (0..level.inits(ir).len()).map(|at| at != position).collect();
            level.retain_iter_args(ir, &keep);
        }
    }
}

/// Whether `value` is made in the loop's body only to be its next carried value.
fn is_passed_up(ir: &Ir, (level, position): (Loop, usize), value: Value) -> bool {
    let yielded = Use { op: ir.terminator(level.body(ir)), index: position as u32 };
    ir.home(value) == Some(level.body(ir)) && real_uses(ir, value) == [yielded]
}

/// The loops from `outer` down to the one that holds `op`, if nothing but loops lies between.
pub fn nest_around(ir: &Ir, outer: Op, op: Op) -> Option<Vec<Loop>> {
    let around = ir.ancestry(op).skip(1).take_while(|&around| Some(around) != ir.parent(outer));
    let mut nest: Vec<Loop> = around.map(|around| ir.cast(around)).collect::<Option<_>>()?;
    nest.reverse();
    Some(nest)
}

/// The operands of `value`, if it is an `affine.apply` of just `kind` to two of them.
fn operands_of(ir: &Ir, value: Mixed, kind: AffineOp) -> Option<[Mixed; 2]> {
    let map = ir.defined_by::<affine::Apply>(value.as_value()?)?.applied(ir);
    let AffineExpr::Binary(own, sides) = &map.results()[0] else { return None };
    let operand = |side: &AffineExpr| {
        side.as_const().map(Mixed::Static).or_else(|| Some(ir.mixed(map.operand(side)?)))
    };
    Some([operand(&sides.0)?, operand(&sides.1)?]).filter(|_| *own == kind)
}

/// An `axis` that counts tiles, as MLIR's tiling leaves it, as one that steps through their `offset`.
fn in_elements(ir: &Ir, axis: &Axis, offset: Mixed) -> Option<Axis> {
    let factors = operands_of(ir, offset, AffineOp::Mul)?;
    let step = factors[1 - factors.iter().position(|&it| it == axis.induction.into())?];
    let is_fixed = step.as_value().is_none_or(|step| {
        ir.op_around(axis.induction).is_some_and(|level| !ir.is_defined_in(step, level))
    });
    let counts = ir.mixed(axis.lower.as_mixed()?) == 0.into() && ir.mixed(axis.step) == 1.into();
    (is_fixed && counts && bounds::at_most(ir, Mixed::Static(0), step)).then_some(())?;
    let tiles = ir.mixed(axis.upper.as_mixed()?);
    let end = match (tiles, step) {
        (Mixed::Static(tiles), Mixed::Static(step)) => tiles.checked_mul(step)?.into(),
        _ => operands_of(ir, tiles, AffineOp::CeilDiv).filter(|it| it[1] == step)?[0],
    };
    Some(Axis {
        induction: offset.as_value()?,
        lower: Mixed::Static(0).into(),
        upper: end.into(),
        step,
    })
}

/// For each axis of `nest`, the dim in which `slice` starts at its induction variable.
pub fn stepping_dims(ir: &Ir, nest: &[Loop], slice: &Slice) -> Option<Vec<(Axis, usize)>> {
    let axes = nest.iter().map(|level| level.axes(ir)).collect::<Option<Vec<_>>>()?.concat();
    let locate = |axis: Axis| {
        let along = |offset: Mixed| match offset == axis.induction.into() {
            true => Some(axis.clone()),
            false => in_elements(ir, &axis, offset),
        };
        let (axis, dim) =
            slice.offsets.iter().zip(0..).find_map(|(&offset, dim)| Some((along(offset)?, dim)))?;
        bounds::at_most(ir, slice.sizes[dim], axis.step).then_some((axis, dim))
    };
    axes.into_iter().map(locate).collect::<Option<_>>().filter(|_| slice.has_unit_strides(ir))
}

/// Whether, over all iterations of `nest`, `slice` takes each element of `whole` exactly once.
pub fn partitions(ir: &Ir, nest: &[Loop], slice: &Slice, whole: Value) -> bool {
    let Some(stepping) = stepping_dims(ir, nest, slice) else { return false };
    (0..slice.sizes.len()).all(|dim| match stepping.iter().find(|it| it.1 == dim) {
        Some((axis, _)) => covers(ir, axis, slice.sizes[dim], &bounds::dim(ir, whole, dim)),
        None => is_whole_dim(ir, whole, dim, slice),
    })
}

/// Whether runs of `size` from each position of `axis` leave no gap below `length`.
fn covers(ir: &Ir, axis: &Axis, size: Mixed, length: &Sum) -> bool {
    let (Some(Mixed::Static(0)), Some(end)) = (axis.lower.as_mixed(), axis.upper.as_mixed()) else {
        return false;
    };
    let (step, rest) =
        (bounds::sum(ir, axis.step), length.clone() - bounds::sum(ir, axis.induction));
    let cases = match size.as_value().and_then(|size| ir.defined_by::<affine::Min>(size)) {
        Some(min) => bounds::of_map(ir, &min.applied(ir)),
        None => vec![],
    };
    let (size, runs_once) = (bounds::sum(ir, size), bounds::at_most(ir, end, axis.step));
    let is_clipped = cases.len() == 2 && cases.contains(&step) && cases.contains(&rest);
    is_clipped && bounds::at_most(ir, length, end)
        || bounds::sum(ir, end) == *length
            && (size == step && is_multiple_of(ir, end, axis.step)
                || runs_once && (size == *length || size == rest))
}

/// A tensor that has just been added to what a nest of loops carries.
pub struct NewOutput {
    /// Its value in the innermost loop.
    pub carried: Value,
    /// The position at which the outermost loop carries it.
    pub position: usize,
    /// The position at which the innermost loop does.
    inner_position: usize,
}

impl NewOutput {
    /// Makes `nest` carry `init` unchanged. The loops are replaced, in `nest` too.
    pub fn add(ir: &mut Ir, nest: &mut [Loop], init: Value) -> Self {
        let (mut carried, mut positions) = (init, vec![]);
        for depth in 0..nest.len() {
            positions.push(nest[depth].inits(ir).len());
            nest[depth] = with_one_more(ir, nest[depth], carried);
            carried = nest[depth].iter_args(ir)[positions[depth]];
            if let Some(outer) = depth.checked_sub(1) {
                let result = ir.results(nest[depth])[positions[depth]];
                set_yielded(ir, nest[outer], positions[outer], result);
            }
        }
        Self { carried, position: positions[0], inner_position: positions[nest.len() - 1] }
    }

    /// Whether `nest` can be made to carry a tensor: only its last loop may be parallel.
    pub fn fits(ir: &Ir, nest: &[Loop]) -> bool {
        nest.split_last().is_some_and(|(last, outer)| {
            (last.is_sequential(ir) || ir.is::<Forall>(last.0))
                && outer.iter().all(|level| level.is_sequential(ir))
        })
    }

    /// Makes each iteration of `innermost` replace `slice` by `tile`.
    pub fn write(&self, ir: &mut Ir, innermost: Loop, tile: Value, slice: &Slice) {
        let b = &mut ir.before(ir.terminator(innermost.body(ir)));
        if let Some(forall) = b.cast::<Forall>(innermost.0) {
            let tile = shaped::cast(b, tile, shaped::with_shape(b.ty(tile), &slice.shape()));
            insert_in_parallel(b, Point::End(forall.writes(b)), tile, self.carried, slice);
        } else {
            let written = shaped::insert_slice(b, tile, self.carried, slice);
            set_yielded(ir, innermost, self.inner_position, written);
        }
    }
}

fn set_yielded(ir: &mut Ir, level: Loop, position: usize, value: Value) {
    ir.set_operand(Use { op: ir.terminator(level.body(ir)), index: position as u32 }, value);
}

fn with_one_more(ir: &mut Ir, level: Loop, init: Value) -> Loop {
    if level.is_sequential(ir) {
        return level.with_more_iter_args(ir, &[init], |_, carried| carried.into());
    }
    let (inits, body) = (level.inits(ir), level.body(ir));
    let spec = level.spec_with_inits(ir, &[&inits[..], &[init]].concat());
    let new = ir.before(level).op(spec);
    ir.move_blocks(ir.regions(level)[0], ir.regions(new)[0]);
    ir.add_argument(body, ir.ty(init));
    ir.forward(level, &[new]);
    ir.replace(level, &Values::from_slice(&ir.results(new)[..inits.len()]));
    Loop(new)
}
