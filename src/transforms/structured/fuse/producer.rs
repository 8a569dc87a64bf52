//! Computing the tiles of a tensor inside the loop that uses them.
//!
//! Each use of the producer in the loop is a request, which is mapped back to ranges of the
//! producer's own loops: its demand. Demands that differ by small constants, as the taps of a
//! stencil do, join one group. Each group gets one copy of the producer, and each request a slice
//! of that copy.
//!
//! A producer of the loop's initial value is fused only if the trips partition that value, since a
//! tile that is visited twice would be reset. The original op stays while anything outside the loop
//! needs it, unless the tiles partition its result, and the loop can then give that too.

use super::demand::Demand;
use super::outputs::{
    NewOutput, TiledOutput, as_init, nest_around, partitions, real_uses, stepping_dims,
};
use super::{Goal, Recompute, current, reshapes};
use crate::analysis::bounds::same_slice;
use crate::diagnostic::{Error, Result};
use crate::dialects::affine;
use crate::dialects::interfaces::Destination;
use crate::dialects::linalg::Structured;
use crate::dialects::scf::Loop;
use crate::dialects::shaped::{self, Slice, Window};
use crate::ir::AffineExpr::Dim;
use crate::ir::{Builder, Ir, Op, Use, Value, Values};
use crate::transforms::motion::has_effects;
use crate::transforms::structured::tileable::{Tileable, cut_loops};
use crate::transforms::temporaries::{empty, part_of};
use crate::transforms::tidy::bypass_dims;

/// A use in the loop of a slice of result `result`, or of all of it.
struct Request {
    result: usize,
    user: User,
}

enum User {
    Slice(Window),
    Whole(Use),
}

/// One copy of the producer, and all that it serves.
struct Group {
    demand: Demand,
    /// If the result is the initial value of an output of the loop: its position, and that output.
    starts: Option<(usize, TiledOutput)>,
    requests: Vec<Request>,
}

/// The op that made `value`, or the tensor that it is a slice or a reshape of.
pub fn behind_slices(ir: &Ir, mut value: Value) -> Option<Op> {
    let is_view = |&op: &Op| ir.is::<Window>(op) || reshapes::is_reshape(ir, op);
    while let Some(view) = ir.defining_op(value).filter(is_view) {
        value = ir.operands(view)[0];
    }
    ir.defining_op(value).filter(|_| ir.ty(value).is_tensor())
}

pub(super) fn fuse(
    ir: &mut Ir,
    whole: &Tileable,
    goal: Goal,
    recompute: Recompute,
) -> Result<Vec<Op>> {
    let op = whole.op;
    if has_effects(ir, op) {
        return Err(
            ir.error(op, "its body touches memory or has side effects, so it cannot be moved")
        );
    }
    bypass_dims(ir, op, &whole.init_values());
    for result in Values::from_slice(ir.results(op)) {
        reshapes::slice_first(ir, result, goal.scope.0);
    }
    flatten_slices(ir, op, goal.scope.0);
    let mut groups = initial_value_groups(ir, whole, goal.scope)?;
    for request in requests(ir, op, goal.scope.0)? {
        join(ir, whole, goal, &mut groups, request);
    }
    if groups.is_empty() {
        let message =
            format!("the loop neither uses a result of `{}` nor gives it an operand", ir.name(op));
        return Err(ir.error(op, message).at(ir.span(goal.scope), "the loop"));
    }
    // All tiles come first, as serving a request may erase the anchor of another group.
    let built = groups.iter().map(|group| build(ir, whole, group)).collect::<Result<Vec<_>>>()?;
    for (group, (tile, spans)) in groups.iter().zip(&built) {
        for request in &group.requests {
            serve(ir, &request.user, ir.results(*tile)[request.result], &spans[request.result]);
        }
    }
    let tiles: Vec<Op> = built.into_iter().map(|(tile, _)| tile).collect();
    if let ([group], [tile]) = (&groups[..], &tiles[..])
        && group.starts.is_none()
    {
        serve_later_users(ir, whole, goal.scope, &group.demand, *tile);
    }
    if recompute == Recompute::Never && !is_free(ir, op) {
        let scope = current(ir, goal.scope.0);
        let computes_once = groups.len() == 1
            && ir.is_unused(op)
            && is_disjoint(ir, scope, &groups[0].demand, tiles[0]);
        if !computes_once {
            return Err(ir.error(op, "some elements would be computed more than once"));
        }
    }
    if ir.is_unused(op) {
        ir.forward(op, &tiles);
        ir.erase(op);
    }
    Ok(tiles)
}

/// Whether `op` reads no tensor, like a fill, so that a copy costs no more than reading its result.
fn is_free(ir: &Ir, op: Op) -> bool {
    ir.cast::<Structured>(op).is_some_and(|op| ir.body_ops(op.body(ir)).is_empty())
        && !ir.types(&Structured(op).inputs(ir)).iter().any(|ty| ty.is_tensor())
}

fn is_disjoint(ir: &Ir, scope: Op, demand: &Demand, tile: Op) -> bool {
    let (offsets, sizes): (Vec<_>, Vec<_>) =
        demand.cuts.iter().flatten().map(|cut| (cut.offset, cut.size)).unzip();
    let nest = nest_around(ir, scope, tile);
    nest.is_some_and(|nest| stepping_dims(ir, &nest, &Slice::new(&offsets, &sizes)).is_some())
}

/// Makes each slice in `scope` of an outer slice of `op`'s results a slice of the result itself.
fn flatten_slices(ir: &mut Ir, op: Op, scope: Op) {
    let slices_of = |ir: &Ir, value| {
        ir.users(value).filter_map(|user| ir.cast::<Window>(user)).collect::<Vec<_>>()
    };
    let mut pending: Vec<Window> =
        ir.results(op).iter().flat_map(|&result| slices_of(ir, result)).collect();
    while let Some(outer) = pending.pop() {
        if ir.contains(scope, outer) {
            continue;
        }
        let (base, kept) = (outer.slice(ir), outer.kept_dims(ir));
        for inner in slices_of(ir, ir.result(outer)) {
            let (part, mut slice, b) = (inner.slice(ir), base.clone(), &mut ir.before(inner));
            for (at, &dim) in kept.iter().enumerate() {
                let operands =
                    [base.offsets[dim], base.strides[dim], part.offsets[at], part.strides[at]];
                slice.offsets[dim] = affine::apply(b, Dim(0) + Dim(1) * Dim(2), &operands);
                slice.strides[dim] = affine::apply(b, Dim(1) * Dim(3), &operands);
                slice.sizes[dim] = part.sizes[at];
            }
            let direct =
                shaped::extract_slice_as(b, outer.source(b), &slice, b.ty(b.result(inner)).shape());
            ir.replace(inner, &[direct]);
            pending.extend(ir.defined_by::<Window>(direct));
        }
        if ir.is_unused(outer) {
            ir.erase(outer);
        }
    }
}

/// A group for each output of `scope` that starts as a result of the producer.
fn initial_value_groups(ir: &Ir, whole: &Tileable, scope: Loop) -> Result<Vec<Group>> {
    let mut groups = vec![];
    for (position, init) in scope.inits(ir).into_iter().enumerate() {
        let Some(result) = ir.results(whole.op).iter().position(|&it| it == init) else { continue };
        let output = TiledOutput::of(ir, scope, position)
            .ok_or_else(|| not_partitioned(ir, whole.op, scope))?;
        let first = output
            .reads
            .iter()
            .map(|read| read.0)
            .reduce(|a, b| if ir.is_before(a, b) { a } else { b });
        let anchor = first.ok_or_else(|| {
            ir.error(whole.op, "the loop overwrites this result without reading it")
        })?;
        let demand = Demand::for_slice(ir, whole, result, &output.slice, anchor);
        groups.push(Group { demand, starts: Some((result, output)), requests: vec![] });
    }
    Ok(groups)
}

fn not_partitioned(ir: &Ir, op: Op, scope: Loop) -> Error {
    let message = format!(
        "`{}` gives the start values of the loop, which does not visit each of them exactly once",
        ir.name(op)
    );
    ir.error(op, message)
        .at(ir.span(scope), "the loop")
        .help("in a loop over a reduction it would wipe the partial results: fuse into a parallel loop around that one")
}

/// The uses of `op`'s results inside `scope`, in program order.
fn requests(ir: &Ir, op: Op, scope: Op) -> Result<Vec<Request>> {
    let mut requests = vec![];
    for user in ir.descendants(scope).skip(1) {
        for (index, operand) in ir.operands(user).iter().enumerate() {
            let Some(result) = ir.results(op).iter().position(|it| it == operand) else { continue };
            let used = Use { op: user, index: index as u32 };
            let takes_tiles = ir.is::<Structured>(user) || as_init(ir, used).is_some();
            let user = match ir.cast::<Window>(user) {
                Some(window) => User::Slice(window),
                None if takes_tiles => User::Whole(used),
                None => {
                    let message = format!(
                        "`{}` in the loop uses the result, but not through a slice",
                        ir.name(user)
                    );
                    return Err(ir
                        .error(user, message)
                        .help("fuse before vectorizing or lowering"));
                }
            };
            requests.push(Request { result, user });
        }
    }
    Ok(requests)
}

fn join(ir: &mut Ir, whole: &Tileable, goal: Goal, groups: &mut Vec<Group>, request: Request) {
    let mut demand = match request.user {
        User::Slice(window) => {
            Demand::for_slice(ir, whole, request.result, &window.slice(ir), window.0)
        }
        User::Whole(used) => Demand { cuts: vec![None; whole.loops], anchor: used.op },
    };
    demand.hoist(ir, whole, goal);
    for group in groups.iter_mut() {
        let Some(growth) = group.demand.growth_for(ir, &demand) else { continue };
        if group.starts.is_none() || growth.iter().all(|&sides| sides == (0, 0)) {
            group.demand.grow(ir, &growth);
            return group.requests.push(request);
        }
    }
    groups.push(Group { demand, starts: None, requests: vec![request] });
}

/// The tile of a group, and the part of each result that it computes.
fn build(ir: &mut Ir, whole: &Tileable, group: &Group) -> Result<(Op, Vec<Slice>)> {
    let Demand { cuts, anchor } = &group.demand;
    whole.check_cuts(ir, &cut_loops(cuts))?;
    let b = &mut ir.before(*anchor);
    let spans: Vec<Slice> = whole.inits.iter().map(|init| whole.span(b, init, cuts)).collect();
    // A tile that is not part of an output needs no more room than its own size.
    let destination = |(at, span): (usize, &Slice)| match whole.overwrites(b, at) {
        true => empty(b, b.ty(whole.inits[at].value), &span.sizes),
        false => part_of(b, whole.inits[at].value, span),
    };
    let mut destinations: Values = spans.iter().enumerate().map(destination).collect();
    if let Some((result, output)) = &group.starts {
        if !same_slice(b, &spans[*result], &output.slice) {
            let message = format!(
                "`{}` cannot compute just the tiles that the loop updates",
                b.name(whole.op)
            );
            return Err(b.error(whole.op, message));
        }
        destinations[*result] =
            shaped::extract_slice(b, output.reads[0].source(b), &spans[*result]);
    }
    let tile = whole.build(b, cuts, &destinations);
    if let Some((result, output)) = &group.starts {
        for &read in &output.reads {
            let (computed, ty) = (ir.results(tile)[*result], ir.ty(ir.result(read)));
            let computed = shaped::cast(&mut ir.before(read), computed, ty);
            ir.replace(read, &[computed]);
        }
        let (outer, position) = output.loops[0];
        ir.set_operand(outer.init_use(ir, position), whole.inits[*result].value);
    }
    Ok((tile, spans))
}

/// Gives a request its part of `computed`, which is `span` of the producer's result.
fn serve(ir: &mut Ir, user: &User, computed: Value, span: &Slice) {
    match *user {
        User::Whole(used) => {
            let ty = ir.ty(ir.operand(used));
            let computed = shaped::cast(&mut ir.before(used.op), computed, ty);
            ir.set_operand(used, computed);
        }
        User::Slice(window) => {
            let part = inner_slice(&mut ir.before(window), window, computed, span);
            ir.replace(window, &[part]);
        }
    }
}

fn inner_slice(b: &mut Builder, window: Window, computed: Value, span: &Slice) -> Value {
    let (mut slice, ty) = (window.slice(b), b.ty(b.result(window)));
    if ty.rank() == span.sizes.len() && same_slice(b, &slice, span) {
        return shaped::cast(b, computed, ty);
    }
    for (offset, &start) in slice.offsets.iter_mut().zip(&span.offsets) {
        *offset = affine::sub(b, *offset, start);
    }
    shaped::extract_slice_as(b, computed, &slice, ty.shape())
}

/// Lets the loop also give the results that are used after it, if its tiles make up all of them.
fn serve_later_users(
    ir: &mut Ir,
    whole: &Tileable,
    scope: Loop,
    demand: &Demand,
    tile: Op,
) -> Option<()> {
    let mut nest = nest_around(ir, scope.0, tile).filter(|nest| NewOutput::fits(ir, nest))?;
    let mut outputs = vec![];
    for (at, init) in whole.inits.iter().enumerate() {
        let uses = real_uses(ir, ir.results(whole.op)[at]);
        if !uses.is_empty() {
            let span = whole.span(&mut ir.before(tile), init, &demand.cuts);
            let is_after = |used: &Use| {
                let user = ir.block_of(scope).and_then(|block| ir.ancestor_in(block, used.op));
                user.is_some_and(|user| ir.is_before(scope, user))
            };
            // A tile of a loop that this result is summed over gives only a part of each sum.
            let indexes = |along| init.reach.iter().any(|reach| reach.as_loop() == Some(along));
            (uses.iter().all(is_after)
                && cut_loops(&demand.cuts).into_iter().all(indexes)
                && partitions(ir, &nest, &span, init.value))
            .then_some(())?;
            outputs.push((at, span));
        }
    }
    for (at, span) in outputs {
        let output = NewOutput::add(ir, &mut nest, whole.inits[at].value);
        if let Some(destination) = Destination::of_result(ir, ir.results(tile)[at]) {
            let part = shaped::extract_slice(&mut ir.before(tile), output.carried, &span);
            ir.set_operand(destination, part);
        }
        output.write(ir, nest[nest.len() - 1], ir.results(tile)[at], &span);
        ir.replace_uses(ir.results(whole.op)[at], ir.results(nest[0])[output.position]);
    }
    Some(())
}
