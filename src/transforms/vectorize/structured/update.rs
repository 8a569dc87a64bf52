//! One tile of a structured op: its reads, its reductions and its writes.

use super::ordered;
use super::plan::Plan;
use crate::analysis::floats;
use crate::analysis::reduction::Reduction;
use crate::diagnostic::Result;
use crate::dialects::arith::{self, FastMath};
use crate::dialects::linalg::Structured;
use crate::dialects::machine::Dot;
use crate::dialects::scalar::Combiner;
use crate::dialects::vector::{self, Contract, IteratorType, MultiReduction};
use crate::ir::{AffineMap, AttrKind, Builder, Ir, Type, Value, Values};
use crate::transforms::vectorize::widen::{Dims, Wide, Widener};

/// Reads the elements of the first `count` operands of `op`, for the arguments of its body.
pub fn bind_operands(b: &mut Builder, op: Structured, body: &mut Widener, count: usize) {
    body.current = Some(op.0);
    for (operand, map) in op.indexing_maps(b).iter().enumerate().take(count) {
        let (source, subscripts) = (b.operands(op)[operand], body.subscripts_of_map(b, map));
        if !b.ty(source).is_shaped() {
            body.bind(op.argument(b, operand), Wide::uniform(source));
        } else if op.reads(b, operand) {
            let elements = body.read_elements(b, source, &subscripts);
            body.bind(op.argument(b, operand), elements);
        }
    }
}

/// Builds the tile that `body` is for, and gives the new version of each tensor among `inits`.
pub(super) fn compute_tile(
    b: &mut Builder,
    plan: &Plan,
    body: &mut Widener,
    inits: &[Value],
) -> Result<Values> {
    let (op, first_init) = (plan.op, plan.op.input_count(b));
    bind_operands(b, op, body, first_init);
    let mut outputs = vec![];
    for ((&init, operand), reduction) in inits.iter().zip(first_init..).zip(&plan.reductions) {
        let subscripts = body.subscripts_of_map(b, &plan.maps[operand]);
        let rows = body.rows(&subscripts);
        let (window, argument) = (body.window(b, init, &rows), op.argument(b, operand));
        let old = op.reads(b, operand).then(|| body.read_window(b, &window, rows.dims()));
        let reduction = reduction.as_ref().filter(|_| rows.dims().len() < plan.layout.len());
        if let Some(reduction) = reduction {
            // From the identity, the body yields just what each point contributes.
            reduction.allow_reordering(b);
            let ty = b.ty(argument);
            let identity = reduction.identity(b, ty);
            body.bind(argument, Wide::uniform(arith::splat(b, identity, ty)));
        } else if let Some(old) = &old {
            body.bind(argument, old.clone());
        }
        outputs.push((window, rows.dims(), argument, reduction.zip(old)));
    }

    let block = op.body(b);
    let yielded = body.block(b, block)?;
    let mut tensors = Values::new();
    for ((window, dims, running, reduction), mut new) in outputs.into_iter().zip(yielded) {
        if let Some((reduction, old)) = reduction {
            let reduced: Dims = (0..plan.layout.len()).filter(|it| !dims.contains(it)).collect();
            new = match ordered::terms(b, plan, &body.tile, (reduction, running), &reduced) {
                Some(terms) => ordered::add_up(b, body, reduction, (&reduced, &terms), old),
                None => in_any_order(b, plan, body, reduction, new, old),
            };
        }
        let value = body.tile.arrange(b, &new, &dims);
        let value = vector::broadcast(b, value, window.ty);
        let mask = body.tile.mask(b, &dims);
        let write = window.write(b, value);
        let write = vector::masked(b, write, mask);
        tensors.extend_from_slice(b.results(write));
    }
    Ok(tensors)
}

/// Combines `old` with the `contributions` of all points, as a contraction if it is one.
fn in_any_order(
    b: &mut Builder,
    plan: &Plan,
    body: &Widener,
    reduction: &Reduction,
    contributions: Wide,
    old: Wide,
) -> Wide {
    let (kind, term) = (reduction.combiner, only_term(b, plan, reduction));
    let flags = term.map_or(FastMath::empty(), |_| reduction.fastmath(b));
    let summand = term.filter(|_| kind == Combiner::Add);
    match summand.and_then(|term| factors(b, plan, term, flags)) {
        Some(factors) => {
            let is_free = plan.op.may_reassociate(b) || flags.contains(FastMath::REASSOC);
            contract(b, body, factors.map(|factor| body.wide(factor)), old, is_free)
        }
        None if let Some(factors) = summand.and_then(|term| times_one(b, body, term, &old)) => {
            contract(b, body, factors, old, true)
        }
        None => reduce(b, body, kind, flags, term.map_or(contributions, |it| body.wide(it)), old),
    }
}

/// A long row of narrow integers that are summed in 32 bits, as the factors of a dot product.
fn times_one(b: &mut Builder, body: &Widener, term: Value, old: &Wide) -> Option<[Wide; 2]> {
    let widening =
        b.defining_op(term).filter(|&op| [&arith::EXTSI, &arith::EXTUI].contains(&b.def(op)))?;
    let (narrow, is_signed) = (b.operands(widening)[0], *b.def(widening) == arith::EXTSI);
    let along =
        body.tile.wide(&body.wide(term).dims).pop().filter(|dim| !old.dims.contains(dim))?;
    let fits = b.ty(narrow) == Type::I8 || is_signed && b.ty(narrow) == Type::I16;
    let summed = body.wide(term).dims.into_iter().filter(|dim| !old.dims.contains(dim));
    let (size, group) =
        (|dim: usize| body.tile.axes[dim].extent.size, Dot::group(b.ty(narrow)) as i64);
    let is_long = size(along) % group == 0 && summed.map(size).product::<i64>() % (16 * group) == 0;
    let factor = (fits && is_long && b.ty(term) == Type::I32).then_some(if is_signed {
        narrow
    } else {
        term
    })?;
    Some([body.wide(factor), Wide::uniform(arith::int(b, 1, b.ty(factor)))])
}

/// What a reduction combines into its output, if that is one value at every point.
fn only_term(ir: &Ir, plan: &Plan, reduction: &Reduction) -> Option<Value> {
    let [step] = reduction.steps[..] else { return None };
    let is_plain = !step.subtracts && ir.parent(step.input.op) == Some(plan.op.0);
    is_plain.then(|| ir.operand(step.input))
}

/// The loops to reduce over to get `old`'s shape. One with a single lane that is always on counts
/// only if it is `wanted`, or if there is no other.
fn reduced_dims(body: &Widener, old: &Wide, wanted: impl Fn(&usize) -> bool) -> Dims {
    let all: Dims = (0..body.layout.len()).filter(|dim| !old.dims.contains(dim)).collect();
    let counts =
        |dim: &usize| !body.tile.is_unit(*dim) || body.tile.is_partial(*dim) || wanted(dim);
    let needed: Dims = all.iter().copied().filter(counts).collect();
    if needed.is_empty() { all[all.len() - 1..].into() } else { needed }
}

/// Wide that are off in the parallel loops are never written, so only the reduced loops are
/// masked.
fn reduce(
    b: &mut Builder,
    body: &Widener,
    kind: Combiner,
    flags: FastMath,
    sum: Wide,
    old: Wide,
) -> Wide {
    let reduced = reduced_dims(body, &old, |dim| sum.dims.contains(dim));
    let all: Dims = old.dims.iter().chain(&reduced).copied().collect();
    let dims = if all.len() == sum.dims.len() {
        sum.dims.clone()
    } else {
        body.joined([&old.dims, &reduced])
    };
    let kept: Dims = dims.iter().copied().filter(|dim| !reduced.contains(dim)).collect();
    let positions: Vec<i64> =
        (0..).zip(&dims).filter(|(_, d)| reduced.contains(d)).map(|(at, _)| at).collect();

    let (source, acc) = (body.tile.arrange(b, &sum, &dims), body.tile.arrange(b, &old, &kept));
    let mask = body.tile.mask_of(b, &dims, &reduced);
    let reduction = MultiReduction::build(b, source, acc, kind, &positions);
    if !flags.is_empty() {
        // MLIR 22 has no such property on this op, so it travels as a discardable attribute.
        b.set_attr(reduction, "fastmath", FastMath::write(flags));
    }
    let reduction = vector::masked(b, reduction, mask);
    Wide { value: b.result(reduction), dims: kept }
}

/// The two factors of a sum of products that may be fused, from before any widening that they
/// share.
fn factors(ir: &Ir, plan: &Plan, term: Value, flags: FastMath) -> Option<[Value; 2]> {
    let in_body = |value| ir.defining_op(value).filter(|&op| ir.parent(op) == Some(plan.op.0));
    let product = in_body(term).filter(|&op| ir.def(op) == Combiner::Mul.def(ir.ty(term)))?;
    let wide: [Value; 2] = ir.operands(product).try_into().ok()?;
    let narrow = floats::narrow_factors(ir, plan.op, product)?;
    let flags = flags & arith::fastmath(ir, product);
    let may_fuse = !ir.ty(term).is_float()
        || plan.op.may_reassociate(ir)
        || flags.contains(FastMath::CONTRACT)
        || floats::is_element_product(ir, plan.op, product);
    may_fuse.then(|| if ir.ty(narrow[0]) == ir.ty(narrow[1]) { narrow } else { wide })
}

fn contract(
    b: &mut Builder,
    body: &Widener,
    [lhs, rhs]: [Wide; 2],
    old: Wide,
    is_free: bool,
) -> Wide {
    let reduced = reduced_dims(body, &old, |dim| lhs.dims.contains(dim) && rhs.dims.contains(dim));
    let mut space: Dims = old.dims.iter().chain(&reduced).copied().collect();
    space.sort_unstable();
    // Both factors need every reduced loop, and one of them each parallel loop.
    let laid_out = |own: &Dims, needs: &dyn Fn(&usize) -> bool| -> Dims {
        let added = space.iter().filter(|dim| !own.contains(dim) && needs(dim));
        added.chain(own.iter().filter(|dim| space.contains(dim))).copied().collect()
    };
    let right = laid_out(&rhs.dims, &|dim| reduced.contains(dim));
    let left = laid_out(&lhs.dims, &|dim| reduced.contains(dim) || !right.contains(dim));

    let map = |dims: &Dims| {
        AffineMap::of_dims(space.len(), dims.iter().filter_map(|dim| space.binary_search(dim).ok()))
    };
    let iterator =
        |dim| if reduced.contains(dim) { IteratorType::Reduction } else { IteratorType::Parallel };
    let (maps, iterators) =
        ([&left, &right, &old.dims].map(map).into(), space.iter().map(iterator).collect());
    let (lhs, rhs) = (body.tile.arrange(b, &lhs, &left), body.tile.arrange(b, &rhs, &right));
    let mask = body.tile.mask_of(b, &space, &reduced);
    let contract = Contract::build(b, lhs, rhs, old.value, maps, iterators);
    if is_free && b.ty(old.value).element().float_kind().is_some_and(|kind| kind.bits() < 32) {
        // Only a sum that may be reordered may be carried in `f32`.
        b.set_attr(contract, "fastmath", FastMath::write(FastMath::REASSOC));
    }
    let contract = vector::masked(b, contract, mask);
    Wide { value: b.result(contract), dims: old.dims }
}
