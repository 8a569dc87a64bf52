//! Contractions, outer products and reductions, each in terms of the others.

use super::{part, positions, replace_by_rows, unmask};
use crate::dialects::arith::{self, FastMath};
use crate::dialects::scalar::Combiner;
use crate::dialects::vector::{
    self, Broadcast, Contract, Extents, Fma, IteratorType, Mask, MultiReduction, OuterProduct,
    Reduction, Scan, Transpose, extents,
};
use crate::ir::{AffineMap, Attr, AttrKind, Builder, Ir, Op, OpDef, Type, Use, Value};
use crate::rewrite::Pattern;
use crate::transforms::masks;

pub static PATTERNS: &[Pattern] = &[
    Pattern::on(Contract::DEF, "contract-by-steps", contract_by_steps),
    Pattern::on(Mask::DEF, "contract-by-steps", |b, op| {
        let inner = b.cast::<Contract>(Mask(op).only_op(b)?)?;
        steps(b, inner)?;
        unmask::<Contract>(b, op)
    }),
    Pattern::on(Contract::DEF, "contract-to-dots", |b, op| {
        let (sums, _) = masks::to_reduction(b, Contract(op));
        let b = &mut b.before(sums);
        by_rows(b, sums.0).or_else(|| lanewise(b, sums.0))
    }),
    Pattern::on(Mask::DEF, "contract-to-dots", unmask::<Contract>),
    Pattern::on(OuterProduct::DEF, "outerproduct-by-rows", outer_product_by_rows),
    Pattern::on(Mask::DEF, "outerproduct-by-rows", unmask::<OuterProduct>),
    Pattern::on(MultiReduction::DEF, "reduce-lanewise", |b, op| {
        lanewise(b, op).or_else(|| by_rows(b, op))
    }),
    Pattern::on(MultiReduction::DEF, "reduce-by-rows", |b, op| {
        by_rows(b, op).or_else(|| lanewise(b, op))
    }),
    Pattern::on(Mask::DEF, "unmask-multi-reduction", unmask::<MultiReduction>),
    Pattern::on(Scan::DEF, "scan-by-slices", scan_by_slices),
    Pattern::on(MultiReduction::DEF, "sum-of-products", sum_of_products),
    Pattern::on(Contract::DEF, "contract-of-transpose", contract_of_transpose),
    Pattern::on(Contract::DEF, "contract-of-broadcast", contract_of_broadcast),
    Pattern::on(Contract::DEF, "contract-of-extensions", contract_of_extensions),
    Pattern::on_any(multiplies, "product-of-broadcasts", product_of_broadcasts),
];

fn multiplies(def: &OpDef) -> bool {
    Combiner::of(def) == Some(Combiner::Mul)
}

/// `left * right`, combined into `total` if there is one.
fn multiply_into(
    b: &mut Builder,
    kind: Combiner,
    [left, right]: [Value; 2],
    total: Option<Value>,
) -> Value {
    let ty = b.ty(left);
    match total {
        Some(total) if kind == Combiner::Add && ty.is_vector() && ty.element().is_float() => {
            b.value(Fma::DEF, &[left, right, total])
        }
        _ => {
            let product = Combiner::Mul.combine(b, left, right);
            total.map_or(product, |total| kind.combine(b, total, product))
        }
    }
}

/// The dims that `op` reduces, and a vector type of just those, unless one is scalable.
fn steps(ir: &Ir, op: Contract) -> Option<(Vec<usize>, Type)> {
    let (space, [.., kept]) = (op.space(ir), op.operand_dims(ir));
    let reduced: Vec<usize> = (0..space.len()).filter(|dim| !kept.contains(dim)).collect();
    let sizes: Extents = reduced.iter().map(|&dim| space[dim]).collect();
    sizes.iter().all(|size| !size.scalable).then(|| (reduced, vector::type_of(&sizes, Type::I1)))
}

/// Updates all of the accumulator at each position of the reduced dims.
fn contract_by_steps(b: &mut Builder, op: Op) -> Option<()> {
    let op = Contract(op);
    let ((reduced, steps), [lhs, rhs, kept]) = (steps(b, op)?, op.operand_dims(b));
    let (kind, mut total) = (op.combiner(b), op.acc(b));
    let (shape, element) = (extents(b.ty(total)), b.ty(total).element());
    let place = |among: &[usize], dim: &usize| among.iter().position(|other| other == dim);
    let factors = [(op.lhs(b), lhs), (op.rhs(b), rhs)].map(|(factor, dims)| {
        let mut order: Vec<usize> = (0..dims.len()).collect();
        order.sort_by_key(|&at| place(&kept, &dims[at]));
        let ty = b.ty(factor).with_element(element);
        let wide = arith::cast(b, factor, ty, true);
        (vector::transpose(b, wide, &order), Vec::from_iter(order.iter().map(|&at| dims[at])))
    });
    for step in positions(steps, reduced.len())? {
        let mut parts = factors.each_ref().map(|(factor, dims)| {
            let own: Vec<_> =
                dims.iter().filter_map(|dim| Some(step[place(&reduced, dim)?])).collect();
            (
                part(b, *factor, &own),
                Vec::from_iter(dims.iter().filter_map(|dim| place(&kept, dim))),
            )
        });
        parts.sort_by_key(|part| part.1 != [0]);
        let is_outer = match (&parts[0].1[..], &parts[1].1[..], &shape[..]) {
            ([0], [1], [rows, columns]) => !rows.scalable || columns.scalable,
            ([0], [], [_]) => true,
            _ => false,
        };
        total = if is_outer {
            let product = OuterProduct::build(b, parts[0].0, parts[1].0, Some(total));
            b.set_attr(product, "kind", Combiner::write(kind));
            product.result(b)
        } else if b.ty(total).is_vector() {
            let parts = parts.map(|(part, dims)| vector::spread(b, part, &dims, &shape));
            multiply_into(b, kind, parts, Some(total))
        } else {
            multiply_into(b, kind, parts.map(|part| part.0), Some(total))
        };
    }
    b.replace(op, &[total]);
    Some(())
}

fn outer_product_by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let product = OuterProduct(op);
    let (lhs, rhs, acc, kind) =
        (product.lhs(b), product.rhs(b), product.acc(b), product.combiner(b));
    if !b.ty(rhs).is_vector() {
        let ty = b.ty(lhs);
        let rhs = vector::broadcast(b, rhs, ty);
        let result = multiply_into(b, kind, [lhs, rhs], acc);
        b.replace(op, &[result]);
        return Some(());
    }
    replace_by_rows(b, op, |b, row, ty| {
        let factor = vector::extract(b, lhs, &[row]);
        let factor = vector::broadcast(b, factor, ty);
        let total = acc.map(|acc| vector::extract(b, acc, &[row]));
        multiply_into(b, kind, [factor, rhs], total)
    })
}

/// The dims that `op` keeps, and those that it reduces.
fn dims_of(ir: &Ir, op: MultiReduction) -> (Vec<usize>, Vec<usize>) {
    let kept = op.kept_dims(ir);
    let reduced = (0..ir.ty(op.source(ir)).rank()).filter(|dim| !kept.contains(dim)).collect();
    (kept, reduced)
}

/// A single term has no order, and a flag on its step would free that of the loop around it.
fn freedom(ir: &Ir, op: MultiReduction) -> FastMath {
    let sizes = extents(ir.ty(op.source(ir)));
    match dims_of(ir, op).1.iter().all(|&dim| sizes[dim] == vector::Extent::UNIT) {
        true => arith::fastmath(ir, op) & FastMath::REASSOC,
        false => FastMath::REASSOC,
    }
}

fn lanewise(b: &mut Builder, op: Op) -> Option<()> {
    let op = MultiReduction(op);
    let ((kept, reduced), kind, mut total) = (dims_of(b, op), op.kind(b), op.acc(b));
    let (source, flags) = (Some(op.source(b)).filter(|_| !kept.is_empty())?, freedom(b, op));
    let source = vector::transpose(b, source, &[&reduced[..], &kept].concat());
    for step in positions(b.ty(source), reduced.len())? {
        let term = part(b, source, &step);
        total = kind.combine_under(b, total, term, flags);
    }
    b.replace(op, &[total]);
    Some(())
}

/// One `vector.reduction` for each lane of the result.
fn by_rows(b: &mut Builder, op: Op) -> Option<()> {
    let op = MultiReduction(op);
    let ((kept, reduced), kind, acc) = (dims_of(b, op), op.kind(b), op.acc(b));
    let source = Some(op.source(b)).filter(|_| !reduced.is_empty())?;
    let source = vector::transpose(b, source, &[&kept[..], &reduced].concat());
    let ty = b.ty(source);
    let row = vector::type_of(&extents(ty)[kept.len()..], ty.element());
    (row.scalable_dims().iter().filter(|&&scalable| scalable).count() <= 1).then_some(())?;
    let flat = Type::scalable_vector(&[row.element_count()?], &[row.is_scalable()], ty.element());
    let mut result = acc;
    for lane in positions(ty, kept.len())? {
        let (row, start) = (part(b, source, &lane), part(b, acc, &lane));
        let row = vector::shape_cast(b, row, flat);
        let total = Reduction::build(b, row, Some(start), kind);
        if ty.element().is_float() {
            let flags = freedom(b, op);
            arith::set_fastmath(b, total, flags);
        }
        let total = total.dest(b);
        result = if lane.is_empty() { total } else { vector::insert(b, total, result, &lane) };
    }
    b.replace(op, &[result]);
    Some(())
}

fn scan_by_slices(b: &mut Builder, op: Op) -> Option<()> {
    let op = Scan(op);
    let (source, start, kind) = (op.source(b), op.initial_value(b), op.kind(b));
    let (along, inclusive, shape) = (op.reduction_dim(b) as usize, op.inclusive(b), b.ty(source));
    let others = (0..shape.rank()).filter(|&dim| dim != along);
    let order: Vec<usize> = [along].into_iter().chain(others).collect();
    let mut all = vector::transpose(b, source, &order);
    let mut total = if shape.rank() == 1 { vector::extract(b, start, &[]) } else { start };
    let (slices, steps) = (all, positions(b.ty(all), 1)?);
    for (at, step) in steps.iter().enumerate() {
        if inclusive || at > 0 {
            let next = part(b, slices, &steps[at - usize::from(!inclusive)]);
            total = if at == 0 { next } else { kind.combine(b, total, next) };
        }
        all = vector::insert(b, total, all, step);
    }
    let (all, ty) = (vector::spread(b, all, &order, &extents(shape)), b.ty(start));
    let last = vector::broadcast(b, total, ty);
    b.replace(op, &[all, last]);
    Some(())
}

fn sum_of_products(b: &mut Builder, op: Op) -> Option<()> {
    let sum = Some(MultiReduction(op)).filter(|sum| sum.kind(b) == Combiner::Add)?;
    let product = b.defining_op(sum.source(b)).filter(|&it| multiplies(b.def(it)))?;
    let (kept, reduced) = Some(dims_of(b, sum)).filter(|dims| !dims.1.is_empty())?;
    let (rank, factors, acc) =
        (kept.len() + reduced.len(), b.operands(product).to_vec(), sum.acc(b));
    let role =
        |dim| if kept.contains(&dim) { IteratorType::Parallel } else { IteratorType::Reduction };
    let (all, roles) = (AffineMap::identity(rank), (0..rank).map(role).collect());
    let maps = vec![all.clone(), all, AffineMap::of_dims(rank, kept)];
    let new = Contract::build(b, factors[0], factors[1], acc, maps, roles);
    b.replace_with(op, new);
    Some(())
}

fn contract_of_transpose(b: &mut Builder, op: Op) -> Option<()> {
    let transposed = |index| Some((index, b.defined_by::<Transpose>(b.operands(op)[index])?));
    let (index, transpose) = (0..2).find_map(transposed)?;
    let dims = &Contract(op).operand_dims(b)[index];
    let mut before = dims.clone();
    transpose.order(b).iter().zip(dims).for_each(|(&from, &dim)| before[from] = dim);
    let source = transpose.vector(b);
    set_factor(b, op, index, source, before);
    Some(())
}

/// A factor need not be repeated along a dim that the other one has.
fn contract_of_broadcast(b: &mut Builder, op: Op) -> Option<()> {
    let dims = Contract(op).operand_dims(b);
    let narrower = |index: usize| {
        let factor = b.operands(op)[index];
        let source = b.defined_by::<Broadcast>(factor)?.source(b);
        let (added, own) = dims[index].split_at(dims[index].len() - b.ty(source).rank());
        let is_repeated = extents(b.ty(factor))[added.len()..] == extents(b.ty(source))[..];
        let is_kept = |dim| dims[1 - index].contains(dim) && dims[2].contains(dim);
        (is_repeated && !own.is_empty() && added.iter().all(is_kept))
            .then_some((index, source, own))
    };
    let (index, source, own) = (0..2).find_map(narrower)?;
    set_factor(b, op, index, source, own.to_vec());
    Some(())
}

fn set_factor(b: &mut Builder, op: Op, index: usize, factor: Value, dims: Vec<usize>) {
    let mut maps = Contract(op).indexing_maps(b);
    maps[index] = AffineMap::of_dims(maps[index].dims(), dims);
    b.set_operand(Use { op, index: index as u32 }, factor);
    b.set_attr(op, "indexing_maps", Attr::array(maps.into_iter().map(Attr::Map)));
}

/// A contraction extends narrower factors by itself, and integers by their sign.
fn contract_of_extensions(b: &mut Builder, op: Op) -> Option<()> {
    let narrow = |index: usize| {
        let extends = |&it: &Op| [&arith::EXTF, &arith::EXTSI].contains(&b.def(it));
        Some(b.operands(b.defining_op(b.operands(op)[index]).filter(extends)?)[0])
    };
    let (lhs, rhs, acc) = (narrow(0)?, narrow(1)?, Contract(op).acc(b));
    (b.ty(lhs).element() == b.ty(rhs).element()).then(|| b.set_operands(op, &[lhs, rhs, acc]))
}

fn product_of_broadcasts(b: &mut Builder, op: Op) -> Option<()> {
    let shape = Some(extents(b.ty(b.result(op)))).filter(|shape| shape.len() == 2)?;
    let repeated = |value: Value, along: usize| {
        let source = b.defined_by::<Broadcast>(value)?.source(b);
        (extents(b.ty(source))[..] == [shape[along]]).then_some(source)
    };
    let factors = |first: usize| {
        let turned =
            b.defined_by::<Transpose>(b.operands(op)[first]).filter(|it| it.order(b)[0] == 1)?;
        Some((repeated(turned.vector(b), 0)?, repeated(b.operands(op)[1 - first], 1)?))
    };
    let (column, row) =
        (0..2).find_map(factors).filter(|_| !shape[0].scalable || shape[1].scalable)?;
    let new = OuterProduct::build(b, column, row, None);
    b.replace_with(op, new);
    Some(())
}
