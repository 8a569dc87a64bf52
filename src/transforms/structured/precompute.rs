//! Moving a copy out of loops, by keeping what it gives in each iteration as a panel of one tensor.
//!
//! The op's dependencies are followed up to the loop that it is to leave. Each induction variable
//! among them becomes an axis of the tensor, and only those loops are repeated ahead. The op's old
//! place reads the panel for the current trip.
//!
//! The op now runs before the program would have run it. So it and all that it needs must be free
//! of effects and traps and of loop-carried values, and it runs under a test that the loops which
//! are not repeated have a trip.

use super::destination::into_destination_style;
use super::reach::at_least_zero;
use super::tile::Tiled;
use crate::analysis::bounds;
use crate::diagnostic::{Error, Result};
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::{self, Index, Structured};
use crate::dialects::scf::{self, For, Loop};
use crate::dialects::shaped::{self, Slice, typed_dims};
use crate::dialects::{affine, arith, tensor};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, Ir, Mixed, Op, Traits, Value, ValueMap, Values};
use crate::transforms::loops::Range;
use crate::transforms::motion::{Dependencies, has_effects, make_available, may_run_early};
use crate::transforms::tidy::{bypass_dims, tidily};

/// Where the panels are made, and what lies in them beside the data.
#[derive(Clone, Copy, Default)]
pub struct Staging {
    /// The loop before which they are made. With none the op stays where it is, and only gets
    /// storage of a constant size.
    pub above: Option<Op>,
    /// Whether the rows of a panel are zero beyond the end of the data.
    pub zero_margin: bool,
}

/// One induction variable that the op depends on.
#[derive(Clone, Copy)]
struct Axis {
    level: Loop,
    induction: Value,
    lower: Mixed,
    upper: Mixed,
    step: Mixed,
}

impl Axis {
    fn panel(&self, b: &mut Builder, map: &ValueMap) -> Mixed {
        let operands = [self.induction.into(), self.lower, self.step].map(|it| mapped(map, it));
        affine::apply(b, (Dim(0) - Dim(1)).floor_div(Dim(2)), &operands)
    }
}

fn mapped(map: &ValueMap, quantity: Mixed) -> Mixed {
    quantity.as_value().map_or(quantity, |value| map.get(value).into())
}

/// All that must be repeated ahead of the loops.
struct Plan {
    /// The op, after the ops that write its destination, from a `tensor.empty` on.
    chain: Vec<Op>,
    /// Whether the first of the chain writes to a `tensor.empty`, which a panel can replace.
    starts_empty: bool,
    /// The other ops needed, in order.
    helpers: Vec<Op>,
    axes: Vec<Axis>,
    /// The sizes of the op's result.
    sizes: Vec<Mixed>,
}

/// The outermost of the sequential loops around `op` that it can be taken out of.
pub fn highest_loop(ir: &mut Ir, op: Op) -> Option<Op> {
    let around = ir
        .ancestry(op)
        .skip(1)
        .take_while(|&it| ir.cast::<Loop>(it).is_some_and(|it| it.is_sequential(ir)));
    around.collect::<Vec<_>>().into_iter().rev().find(|&above| {
        let mark = ir.begin();
        let is_possible =
            precompute(ir, op, Staging { above: Some(above), zero_margin: false }).is_ok();
        ir.rollback(mark);
        is_possible
    })
}

/// Runs `op` ahead of the loop `staging.above`, once for each iteration of the loops in between
/// that it depends on. Gives the op there and the new loops around it.
pub fn precompute(ir: &mut Ir, op: Op, staging: Staging) -> Result<Tiled> {
    if !matches!(*ir.results(op), [only] if ir.ty(only).is_tensor() && ir.ty(only).is_ranked()) {
        return Err(ir.error(op, "this needs an op that gives one tensor"));
    }
    tidily(ir, |ir| {
        let op = if ir.is::<tensor::Pad>(op) { into_destination_style(ir, op)? } else { op };
        let anchor = staging.above.unwrap_or(op);
        if staging.above.is_some_and(|above| above == op || !ir.contains(above, op)) {
            return Err(ir
                .error(op, "the op is not in the given loop")
                .at(ir.span(anchor), "the loop"));
        }
        let plan = Plan::of(ir, op, anchor)?;
        let room = plan.room(ir, op, anchor)?;
        let ty = ir.ty(ir.result(op));
        let is_reached = plan.reach_test(ir, op, anchor)?;
        let b = &mut ir.before(anchor);
        let storage = tensor::empty(b, &room, ty.element());
        let mut made = Tiled { op, loops: vec![] };
        let margin = room.last().copied().filter(|_| staging.zero_margin && ty.rank() > 0);
        let mut fill = |b: &mut Builder| -> Values {
            [plan.build(b, 0, storage, margin, &mut ValueMap::default(), &mut made)][..].into()
        };
        let panels = match is_reached {
            Some(test) => {
                let skip = |_: &mut Builder| [storage][..].into();
                scf::If::create(b, test, &[b.ty(storage)], fill, skip).results(b)[0]
            }
            None => fill(b)[0],
        };
        made.loops.reverse();

        let b = &mut ir.before(op);
        let slice = plan.panel(b, &ValueMap::default());
        let panel = shaped::extract_slice_as(b, panels, &slice, ty.shape());
        let panel = shaped::cast(b, panel, ty);
        ir.forward(op, &[made.op]);
        ir.replace(op, &[panel]);
        for &old in plan.helpers.iter().chain(&plan.chain).rev() {
            if !ir.is_erased(old) && ir.is_unused(old) {
                ir.erase(old);
            }
        }
        Ok(made)
    })
}

impl Plan {
    fn of(ir: &mut Ir, op: Op, anchor: Op) -> Result<Self> {
        let destination = |ir: &Ir, op: Op| Destination::previous_version(ir, ir.result(op));
        let Some(init) = destination(ir, op) else {
            return Err(ir.error(op, format!("`{}` does not write to a destination", ir.name(op))));
        };
        bypass_dims(ir, op, &[init]);
        let sizes = typed_dims(&mut ir.before(op), init).to_vec();
        let writer =
            |&op: &Op| ir.defining_op(destination(ir, op)?).filter(|&it| ir.results(it).len() == 1);
        let mut chain: Vec<Op> = std::iter::successors(Some(op), writer).collect();
        let starts_empty = chain.last().is_some_and(|&first| ir.is::<tensor::Empty>(first));
        chain.truncate(if starts_empty { chain.len() - 1 } else { 1 });
        chain.reverse();

        let mut wanted: Vec<Value> = chain.iter().flat_map(|&op| ir.needs(op)).collect();
        wanted.extend(sizes.iter().filter_map(|size| size.as_value()));
        let mut axes: Vec<Axis> = vec![];
        // The bounds of a loop that is needed may in turn need an outer one.
        let mut helpers = loop {
            let found = Dependencies::of(ir, &wanted, anchor);
            let is_new = |argument: &Value| axes.iter().all(|axis| axis.induction != *argument);
            let Some(argument) = found.arguments.into_iter().find(is_new) else { break found.ops };
            let axis = axis_of(ir, argument).ok_or_else(|| changes_in_loop(ir, op, anchor))?;
            wanted.extend(
                [axis.lower, axis.upper, axis.step].into_iter().filter_map(Mixed::as_value),
            );
            axes.push(axis);
        };
        helpers.retain(|helper| !chain.contains(helper));
        let uses_chain = |&helper: &Op| {
            ir.needs(helper)
                .iter()
                .any(|&it| ir.defining_op(it).is_some_and(|it| chain.contains(&it)))
        };
        let crosses_loops = ir
            .ancestry(op)
            .skip(1)
            .take_while(|&it| ir.contains(anchor, it))
            .all(|it| ir.is::<Loop>(it));
        if !crosses_loops
            || helpers.iter().any(uses_chain)
            || !helpers.iter().chain(&chain).all(|&it| is_harmless(ir, it))
        {
            return Err(ir.error(
                op,
                "it is not safe to run this op where the program would not have run it",
            ));
        }
        axes.sort_by_key(|axis| (ir.ancestry(axis.level).count(), axis.induction));
        Ok(Self { chain, starts_empty, helpers, axes, sizes })
    }

    /// Builds a test that the loops which are not repeated have a trip, unless they surely do. With
    /// none, the op's slices need not be in bounds.
    fn reach_test(&self, ir: &mut Ir, op: Op, anchor: Op) -> Result<Option<Value>> {
        let crossed = ir.ancestry(op).skip(1).take_while(|&it| ir.contains(anchor, it));
        let axes = crossed.filter_map(|it| Some((it, ir.cast::<Loop>(it)?.axes(ir))));
        let unsure = || {
            Error::new(
                "a loop that it would leave may have no trips, and that cannot be tested ahead",
            )
        };
        let mut all = None;
        for (level, axes) in axes.collect::<Vec<_>>() {
            for axis in axes.ok_or_else(|| unsure().at(ir.span(level), "the loop"))? {
                let is_repeated = self.axes.iter().any(|own| own.induction == axis.induction);
                let bounds = [&axis.lower.operands[..], &axis.upper.operands].concat();
                let range = Range::from(axis);
                if is_repeated || range.is_at_least(ir, level, 1) {
                    continue;
                }
                if !make_available(ir, &bounds, anchor) {
                    return Err(unsure().at(ir.span(level), "the loop"));
                }
                let b = &mut ir.before(anchor);
                let test = range.has_trips(b);
                all = Some(all.map_or(test, |all| b.value(&arith::ANDI, &[all, test])));
            }
        }
        Ok(all)
    }

    /// The sizes of the tensor of panels, available at `anchor`.
    fn room(&self, ir: &mut Ir, op: Op, anchor: Op) -> Result<Vec<Mixed>> {
        let mut sizes = vec![];
        for axis in &self.axes {
            let b = &mut ir.before(axis.level);
            let trips = affine::apply(
                b,
                (Dim(0) - Dim(1)).ceil_div(Dim(2)),
                &[axis.upper, axis.lower, axis.step],
            );
            sizes.push(at_least_zero(b, trips));
        }
        sizes.extend(&self.sizes);
        // Constant sizes give constant strides, but the outermost sizes only decide the footprint.
        let exact = if self.axes.is_empty() { 0 } else { self.axes.len() + 1 };
        let limit = |(dim, size): (usize, Mixed)| {
            let bound = bounds::upper_bound(ir, &bounds::sum(ir, size))
                .map(|bound| Mixed::Static(bound.max(0)));
            let Some(value) = size.as_value().filter(|_| dim < exact || bound.is_none()) else {
                return bound;
            };
            if make_available(ir, &[value], anchor) { Some(size) } else { bound }
        };
        let room: Option<Vec<Mixed>> = sizes.into_iter().enumerate().map(limit).collect();
        room.ok_or_else(|| {
            ir.error(
                op,
                "its size changes from one iteration to the next, and has no constant bound",
            )
        })
    }

    /// Where the data of the current iteration lies.
    fn panel(&self, b: &mut Builder, map: &ValueMap) -> Slice {
        let mut sizes = vec![Mixed::Static(1); self.axes.len()];
        sizes.extend(self.sizes.iter().map(|&size| mapped(map, size)));
        let mut slice = Slice::leading(&sizes);
        for (offset, axis) in slice.offsets.iter_mut().zip(&self.axes) {
            *offset = axis.panel(b, map);
        }
        slice
    }

    fn build(
        &self,
        b: &mut Builder,
        depth: usize,
        panels: Value,
        margin: Option<Mixed>,
        map: &mut ValueMap,
        made: &mut Tiled,
    ) -> Value {
        let is_ready = |ir: &Ir, map: &ValueMap, value: Value| {
            let is_repeated = ir.defining_op(value).is_some_and(|it| self.helpers.contains(&it))
                || self.axes.iter().any(|axis| axis.induction == value);
            !is_repeated || map.contains(value)
        };
        for &helper in &self.helpers {
            if map.copy_of(helper).is_none()
                && b.needs(helper).into_iter().all(|it| is_ready(b, map, it))
            {
                b.clone_op(helper, map);
            }
        }
        let Some(axis) = self.axes.get(depth) else {
            return self.fill_panel(b, panels, margin, map, made);
        };
        let [lower, upper, step] =
            [axis.lower, axis.upper, axis.step].map(|bound| mapped(map, bound));
        let level = For::create(b, lower, upper, step, &[panels], |b, position, carried| {
            map.insert(axis.induction, position);
            [self.build(b, depth + 1, carried[0], margin, map, made)][..].into()
        });
        made.loops.push(level.0);
        b.result(level)
    }

    fn fill_panel(
        &self,
        b: &mut Builder,
        mut panels: Value,
        margin: Option<Mixed>,
        map: &mut ValueMap,
        made: &mut Tiled,
    ) -> Value {
        let slice = self.panel(b, map);
        let (last, element) = (slice.sizes.len().saturating_sub(1), b.ty(panels).element());
        if let Some(width) =
            margin.filter(|&width| width != slice.sizes[last] && element.is_scalar())
        {
            let mut rest = slice.clone();
            (rest.offsets[last], rest.sizes[last]) =
                (slice.sizes[last], affine::sub(b, width, slice.sizes[last]));
            let part = shaped::extract_slice_as(b, panels, &rest, &rest.shape()[self.axes.len()..]);
            let zero = arith::zero(b, element);
            let fill = linalg::fill(b, zero, part);
            panels = shaped::insert_slice(b, b.result(fill), panels, &rest);
        }
        for (at, &op) in self.chain.iter().enumerate() {
            made.op = b.clone_op(op, map);
            if let Some(destination) = Destination::of_result(b, b.result(made.op))
                .filter(|_| at == 0 && self.starts_empty)
            {
                let (ty, b) = (b.ty(b.result(op)), &mut b.before(made.op));
                let part = shaped::extract_slice_as(b, panels, &slice, ty.shape());
                let part = shaped::cast(b, part, ty);
                b.set_operand(destination, part);
            }
        }
        shaped::insert_slice(b, b.result(made.op), panels, &slice)
    }
}

fn axis_of(ir: &Ir, induction: Value) -> Option<Axis> {
    let axis = scf::Axis::of(ir, induction)?;
    let level = ir.cast(ir.op_around(induction)?)?;
    Some(Axis {
        level,
        induction,
        lower: axis.lower.as_mixed()?,
        upper: axis.upper.as_mixed()?,
        step: axis.step,
    })
}

fn changes_in_loop(ir: &Ir, op: Op, above: Op) -> Error {
    ir.error(op, "it reads a value that the loop changes, so it cannot run ahead of the loop")
        .at(ir.span(above), "the loop")
        .help("pick a loop further in")
}

/// Whether `op` only moves and computes data, in ways that cannot trap.
fn is_harmless(ir: &Ir, op: Op) -> bool {
    let moves_data = |op| {
        ir.is::<Structured>(op)
            || ir.is::<tensor::Pad>(op)
            || !Destination::operands(ir, op).is_empty()
    };
    let is_safe = |op| {
        may_run_early(ir, op) || moves_data(op) || ir.is::<Index>(op) || ir.has(op, Traits::VIEW)
    };
    !has_effects(ir, op) && ir.descendants(op).all(is_safe)
}
