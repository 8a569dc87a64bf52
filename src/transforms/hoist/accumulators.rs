//! A loop that collapses a vector on each trip keeps lane-wise totals instead, and collapses them
//! once, after it.
//!
//! The carried value must have one chain of uses: reshapes, one reduction, and the yield. The
//! totals start at the combiner's identity, and the chain moves after the loop, so the start value
//! is combined in exactly once. This reorders the reduction, so a float `vector.reduction` needs
//! `reassoc`; `vector.multi_reduction` and `vector.contract` have no order.
//! Totals of narrow floats that may be reordered are kept in `f32`.

use crate::dialects::arith::{self, FastMath};
use crate::dialects::machine;
use crate::dialects::scalar::Combiner;
use crate::dialects::scf::Loop;
use crate::dialects::vector::{self, Contract, IteratorType, MultiReduction, Reduction};
use crate::ir::{AffineMap, AttrKind, Builder, Ir, Op, Type, Use, Value, ValueMap};

/// Totals wider than this would not fit the registers of any target.
const MOST_BITS: i64 = 32 * 512;

/// A last dim up to this size holds the channels of a pixel, and several pixels share a register.
const MOST_CHANNELS: i64 = 7;

/// A reduction onto a carried value, whose result is carried on.
struct Chain {
    position: usize,
    /// From the carried value to the yield: the reduction, and the reshapes around it.
    ops: Vec<Op>,
    reduction: Op,
    kind: Combiner,
    flags: FastMath,
    /// The type of the lane-wise totals, and their dims that are summed in the end.
    totals: Type,
    summed: Vec<i64>,
}

pub(super) fn widen(ir: &mut Ir, mut at: Loop) -> bool {
    let mut changed = false;
    while at.is_sequential(ir)
        && let Some(chain) =
            (0..at.inits(ir).len()).find_map(|position| find_chain(ir, at, position))
    {
        at = rewrite(ir, at, &chain);
        changed = true;
    }
    changed
}

/// Whether `op` gives the lanes of its one operand, all of them and each once, in another shape.
fn only_reshapes(ir: &Ir, op: Op) -> bool {
    let &[operand] = ir.operands(op) else { return false };
    let lanes = |value| ir.ty(value).shape().iter().product::<i64>();
    let is_move = ir.is::<vector::ShapeCast>(op)
        || ir.is::<vector::Broadcast>(op)
        || ir.is::<vector::Extract>(op);
    is_move && lanes(operand) == lanes(ir.result(op))
}

fn find_chain(ir: &Ir, at: Loop, position: usize) -> Option<Chain> {
    let end = Use { op: ir.terminator(at.body(ir)), index: position as u32 };
    let (mut value, mut ops, mut found) = (at.iter_args(ir)[position], vec![], None);
    while let &[used] = ir.uses(value)
        && used != end
    {
        (ir.block_of(used.op) == Some(at.body(ir))).then_some(())?;
        if !only_reshapes(ir, used.op) {
            found.is_none().then_some(())?;
            found = Some((
                used.op,
                plan_in_f32(ir, used.op, value).or_else(|| plan(ir, used.op, value))?,
            ));
        }
        ops.push(used.op);
        value = ir.result(used.op);
    }
    let (reduction, (kind, totals, summed)) = found.filter(|_| ir.uses(value) == [end])?;
    let bits = totals.element_count()?.checked_mul(totals.element().bits()?.into())?;
    let flags = kind.lasting(arith::fastmath(ir, reduction));
    (bits <= MOST_BITS).then_some(Chain { position, ops, reduction, kind, flags, totals, summed })
}

/// Like [`plan`], for a sum of narrow floats in any order. It need not collapse any lanes.
fn plan_in_f32(ir: &Ir, op: Op, acc: Value) -> Option<(Combiner, Type, Vec<i64>)> {
    let is_narrow = ir.ty(acc).element().float_kind()?.bits() < 32;
    (is_narrow && arith::fastmath(ir, op).contains(FastMath::REASSOC)).then_some(())?;
    let in_place = ir
        .cast::<Contract>(op)
        .filter(|op| op.acc(ir) == acc)
        .map(|op| (op.combiner(ir), ir.ty(acc), vec![]));
    let (kind, totals, summed) = plan(ir, op, acc).or(in_place)?;
    (kind == Combiner::Add && totals.is_vector())
        .then(|| (kind, totals.with_element(Type::F32), summed))
}

/// How a reduction onto `acc` is kept lane-wise, if it collapses the lanes of a register.
fn plan(ir: &Ir, op: Op, acc: Value) -> Option<(Combiner, Type, Vec<i64>)> {
    let is_long = |extent: &vector::Extent| *extent != vector::Extent::UNIT;
    let last_long = |value| vector::extents(ir.ty(value)).iter().rposition(is_long);
    if let Some(op) = ir.cast::<MultiReduction>(op).filter(|op| op.acc(ir) == acc) {
        let (source, summed) = (op.source(ir), op.reduction_dims(ir));
        let (row, shape) = (last_long(source)?, ir.ty(source).shape());
        // Pixels share a register, so a sum over them collapses its lanes too.
        let has_pixels = shape[row] <= MOST_CHANNELS
            && summed.iter().any(|&dim| shape[dim as usize] > MOST_CHANNELS);
        return (has_pixels || summed.contains(&(row as i64)))
            .then(|| (op.kind(ir), ir.ty(source), summed.to_vec()));
    }
    if let Some(op) = ir.cast::<Reduction>(op).filter(|op| op.acc(ir) == Some(acc)) {
        let any_order =
            !ir.ty(acc).is_float() || arith::fastmath(ir, op).contains(FastMath::REASSOC);
        return (any_order && ir.ty(op.vector(ir)).rank() == 1)
            .then(|| (op.kind(ir), ir.ty(op.vector(ir)), vec![0]));
    }
    let op = ir.cast::<Contract>(op).filter(|op| op.acc(ir) == acc)?;
    let mut extents = vector::extents(ir.ty(acc));
    let along = row_of_groups(ir, op).or(summed_row(ir, op)).or(longest_summed(ir, op))?;
    let mut row = op.space(ir)[along];
    let has_row = extents.last().is_some_and(|last| last.size > MOST_CHANNELS);
    (!has_row || row.size > MOST_CHANNELS || row.scalable).then_some(())?;
    // A few products in each lane is what dot-product instructions are for.
    let group = match ir.ty(acc).element() {
        sum if sum == Type::I32 => 4,
        sum if sum == Type::F32 && machine::may_flush(ir) => 2,
        _ => 0,
    };
    let is_dot = row.size <= group && !row.scalable;
    row.size /= products_per_lane(ir, op, along);
    extents.push(Some(row).filter(|_| !is_dot)?);
    Some((
        op.combiner(ir),
        vector::type_of(&extents, ir.ty(acc).element()),
        vec![extents.len() as i64 - 1],
    ))
}

/// How many neighbours along `row` can share a total, so that a dot-product instruction sums them.
fn products_per_lane(ir: &Ir, op: Contract, row: usize) -> i64 {
    let (extent, [lhs, rhs, _]) = (op.space(ir)[row], op.operand_dims(ir));
    let [left, right] = [op.lhs(ir), op.rhs(ir)].map(|factor| narrowest_form(ir, factor));
    let factor = if left.bits() < right.bits() { right } else { left };
    let suits = [Type::I8, Type::I16].contains(&factor)
        && ir.ty(op.acc(ir)).element() == Type::I32
        && op.combiner(ir) == Combiner::Add
        && [lhs.last(), rhs.last()] == [Some(&row); 2];
    let group = if suits { machine::Dot::group(factor) as i64 } else { 1 };
    // The totals must still fill the widest register.
    if !extent.scalable && extent.size % (16 * group) == 0 { group } else { 1 }
}

/// The reduction dim along which dot-product instructions would run, whatever else is summed.
fn row_of_groups(ir: &Ir, op: Contract) -> Option<usize> {
    let [lhs, _, kept] = op.operand_dims(ir);
    lhs.last().copied().filter(|row| !kept.contains(row) && products_per_lane(ir, op, *row) > 1)
}

/// The element type that `factor` was extended from, which lanes that are masked to zero also fit.
fn narrowest_form(ir: &Ir, factor: Value) -> Type {
    let is_byte =
        |value| ir.constant(value).and_then(|it| it.splat_bits()).is_some_and(|bits| bits < 0x80);
    let own = ir.ty(factor).element();
    match ir.defining_op(factor).map(|op| (op, ir.operands(op))) {
        _ if is_byte(factor) && own.is_integer() => Type::I8,
        Some((op, &[_, on, off])) if ir.is::<arith::Select>(op) && is_byte(off) => {
            narrowest_form(ir, on)
        }
        Some((op, &[source])) if ir.is::<vector::ShapeCast>(op) || *ir.def(op) == arith::EXTSI => {
            narrowest_form(ir, source)
        }
        Some((op, &[source]))
            if *ir.def(op) == arith::EXTUI && ir.ty(source).element() == Type::I8 =>
        {
            Type::I8
        }
        _ => own,
    }
}

/// Adds the products of `op` onto `totals`, in which `group` neighbours along `row` share a lane.
fn add_groups(b: &mut Builder, op: Contract, totals: Value, row: usize, group: i64) -> Value {
    let (mut dims, mut iterators) = (op.operand_dims(b), op.iterator_types(b).to_vec());
    let [lhs, rhs] = [op.lhs(b), op.rhs(b)].map(|factor| {
        let (ty, mut extents) = (b.ty(factor), vector::extents(b.ty(factor)));
        extents[ty.rank() - 1].size /= group;
        extents.push(vector::Extent::fixed(group));
        vector::shape_cast(b, factor, vector::type_of(&extents, ty.element()))
    });
    let inner = iterators.len();
    dims.iter_mut().zip([inner, inner, row]).for_each(|(dims, last)| dims.push(last));
    iterators[row] = IteratorType::Parallel;
    iterators.push(IteratorType::Reduction);
    let maps = dims.map(|dims| AffineMap::of_dims(inner + 1, dims));
    Contract::build(b, lhs, rhs, totals, maps.into(), iterators).result(b)
}

/// The reduction dim along which the registers of both factors run, if no other has several lanes.
fn summed_row(ir: &Ir, op: Contract) -> Option<usize> {
    let (space, [lhs, rhs, kept]) = (op.space(ir), op.operand_dims(ir));
    let row =
        |dims: &[usize]| dims.iter().rev().copied().find(|&dim| space[dim] != vector::Extent::UNIT);
    let rows: Vec<usize> = [row(&lhs), row(&rhs)].into_iter().flatten().collect();
    let mut summed =
        (0..space.len()).filter(|dim| !kept.contains(dim) && space[*dim] != vector::Extent::UNIT);
    summed.next().filter(|&dim| summed.next().is_none() && rows.iter().all(|&row| row == dim))
}

/// The reduction dim of a float sum that best fills a register, if only short dims follow it.
fn longest_summed(ir: &Ir, op: Contract) -> Option<usize> {
    let (space, [lhs, rhs, kept]) = (op.space(ir), op.operand_dims(ir));
    let is_long =
        |dim: &&usize| space[**dim].size > 4 || !kept.contains(dim) && space[**dim].size > 1;
    let ends_in_sum =
        |dims: &[usize]| dims.iter().rfind(is_long).is_some_and(|it| !kept.contains(it));
    let summed = lhs.iter().copied().filter(|dim| !kept.contains(dim) && !space[*dim].scalable);
    let longest = summed.max_by_key(|&dim| space[dim].size.min(16))?;
    // Four columns fill the narrowest register as they are.
    let has_row = kept
        .last()
        .is_some_and(|&row| space[row].size == 4 && [lhs.last(), rhs.last()].contains(&Some(&row)));
    let suits = ir.ty(op.acc(ir)).element().is_float()
        && !has_row
        && ends_in_sum(&lhs)
        && ends_in_sum(&rhs);
    (suits && space[longest].size >= 16).then_some(longest)
}

/// Adds the products of `op` onto `totals`, which have a lane for each position along `row`.
fn add_along(b: &mut Builder, op: Contract, totals: Value, row: usize) -> Value {
    let (mut dims, mut iterators) = (op.operand_dims(b), op.iterator_types(b).to_vec());
    dims[2].push(row);
    iterators[row] = IteratorType::Parallel;
    let maps = dims.map(|dims| AffineMap::of_dims(iterators.len(), dims));
    let [lhs, rhs] = [op.lhs(b), op.rhs(b)];
    Contract::build(b, lhs, rhs, totals, maps.into(), iterators).result(b)
}

fn rewrite(ir: &mut Ir, at: Loop, chain: &Chain) -> Loop {
    let identity = chain.kind.identity_under(chain.totals, chain.flags);
    let start = arith::splat(&mut ir.before(at), identity, chain.totals);
    let at = at.with_more_iter_args(ir, &[start], |b, totals| {
        [add_lanewise(&mut b.before(chain.reduction), chain, totals[0])][..].into()
    });
    // The chain moves after the loop, where it collapses the totals onto the start value.
    let (carried, result) = (at.iter_args(ir)[chain.position], ir.results(at)[chain.position]);
    let totals = ir.results(at)[ir.results(at).len() - 1];
    let (mut map, mut value) = (ValueMap::default(), at.inits(ir)[chain.position]);
    map.insert(carried, value);
    let b = &mut ir.after(at);
    for &op in &chain.ops {
        value = if op == chain.reduction {
            collapse(b, chain, totals, value)
        } else {
            let copy = b.clone_op(op, &mut map);
            b.result(copy)
        };
        map.insert(b.result(op), value);
    }
    ir.replace_uses(result, value);
    ir.set_operand(Use { op: ir.terminator(at.body(ir)), index: chain.position as u32 }, carried);
    chain.ops.iter().for_each(|&op| ir.erase(op));
    let keep: Vec<bool> =
        (0..at.inits(ir).len()).map(|position| position != chain.position).collect();
    at.retain_iter_args(ir, &keep)
}

fn collapse(b: &mut Builder, chain: &Chain, totals: Value, start: Value) -> Value {
    let ty = b.ty(start);
    let start = arith::cast(b, start, ty.with_element(chain.totals.element()), true);
    let total = if chain.summed.is_empty() {
        chain.kind.combine(b, start, totals)
    } else {
        let collapse = MultiReduction::build(b, totals, start, chain.kind, &chain.summed);
        // The start value may have met no term.
        let flags = chain.flags - FastMath::NNAN;
        if !flags.is_empty() {
            b.set_attr(collapse, "fastmath", FastMath::write(flags));
        }
        collapse.dest(b)
    };
    arith::cast(b, total, ty, true)
}

fn add_lanewise(b: &mut Builder, chain: &Chain, totals: Value) -> Value {
    let op = chain.reduction;
    if chain.summed.is_empty() {
        let (mut map, acc) = (ValueMap::default(), Contract(op).acc(b));
        map.insert(acc, totals);
        let mut spec = b.spec(op);
        (spec.operands, spec.results[0]) = (map.get_all(&spec.operands), chain.totals);
        let wider = b.op(spec);
        return b.result(wider);
    }
    if let Some(op) = b.cast::<Contract>(op)
        && let Some(row) = row_of_groups(b, op)
    {
        return add_groups(b, op, totals, row, products_per_lane(b, op, row));
    }
    if let Some((op, row)) = b.cast::<Contract>(op).and_then(|op| Some((op, summed_row(b, op)?))) {
        let ([lhs, rhs, mut kept], shape) = (op.operand_dims(b), vector::extents(chain.totals));
        kept.push(row);
        let [left, right] = [(op.lhs(b), lhs), (op.rhs(b), rhs)].map(|(factor, dims)| {
            let factor = arith::cast(b, factor, chain.totals, true);
            let long = dims.iter().filter_map(|dim| kept.iter().position(|kept| kept == dim));
            let long: Vec<usize> = long.collect();
            let extents: Vec<_> = long.iter().map(|&dim| shape[dim]).collect();
            let factor =
                vector::shape_cast(b, factor, vector::type_of(&extents, chain.totals.element()));
            vector::spread(b, factor, &long, &shape)
        });
        if chain.kind == Combiner::Add && chain.totals.element().is_float() {
            return vector::Fma::build(b, left, right, totals).result(b);
        }
        let product = Combiner::Mul.combine(b, left, right);
        return chain.kind.combine(b, totals, product);
    }
    if let Some((op, row)) =
        b.cast::<Contract>(op).and_then(|op| Some((op, longest_summed(b, op)?)))
    {
        return add_along(b, op, totals, row);
    }
    let source =
        b.cast::<MultiReduction>(op).map_or_else(|| Reduction(op).vector(b), |op| op.source(b));
    let source = arith::cast(b, source, chain.totals, true);
    chain.kind.combine_under(b, totals, source, chain.flags)
}
