//! Masks on ops that combine lanes: an off lane counts as the identity.

use super::covers;
use crate::dialects::arith;
use crate::dialects::scalar::Combiner;
use crate::dialects::vector::{
    self, Contract, Extent, Extents, MultiReduction, OuterProduct, Reduction, WHOLE, extents,
};
use crate::ir::{Builder, Ir, Mixed, Mixeds, Op, Type, Use, Value};

pub(super) fn absorb(b: &mut Builder, op: Op, mask: Value) {
    if let Some(reduction) = b.cast::<Reduction>(op) {
        let kind = reduction.kind(b);
        neutralize_source(b, op, kind, mask);
    } else if let Some(reduction) = b.cast::<MultiReduction>(op) {
        multi_reduction(b, reduction, mask);
    } else if let Some(contract) = b.cast::<Contract>(op) {
        match MaskBox::of(b, mask).filter(|_| is_sum_of_products(b, contract)) {
            Some(shape) => sum_of_products(b, contract, &shape),
            None => expand(b, contract, mask),
        }
    } else if let Some(acc) = b.cast::<OuterProduct>(op).and_then(|product| product.acc(b)) {
        keep_accumulator(b, op, acc, mask);
    }
}

/// A mask that is a box, with [`WHOLE`] for each bound that is shown to cover its dim.
struct MaskBox {
    bounds: Mixeds,
    dims: Extents,
}

impl MaskBox {
    fn of(ir: &Ir, mask: Value) -> Option<Self> {
        let dims = extents(ir.ty(mask));
        let proven =
            |(bound, &dim): (Mixed, &Extent)| if covers(ir, bound, dim) { WHOLE } else { bound };
        let bounds = vector::mask_bounds(ir, mask)?.into_iter().zip(&dims).map(proven).collect();
        Some(Self { bounds, dims })
    }

    fn limits(&self, dim: usize) -> bool {
        self.bounds[dim] != WHOLE
    }

    /// A mask over `dims` with the bounds of those that pass `applies`, unless it would be full.
    fn project(
        &self,
        b: &mut Builder,
        dims: &[usize],
        applies: impl Fn(usize) -> bool,
    ) -> Option<Value> {
        let bound = |&dim: &usize| if applies(dim) { self.bounds[dim] } else { WHOLE };
        let bounds: Mixeds = dims.iter().map(bound).collect();
        let shape: Extents = dims.iter().map(|&dim| self.dims[dim]).collect();
        let is_partial = bounds.iter().any(|&bound| bound != WHOLE);
        is_partial.then(|| vector::create_mask(b, &bounds, vector::type_of(&shape, Type::I1)))
    }
}

/// Replaces the off lanes of operand `index` of `op` by the constant `bits`.
fn fill_off_lanes(b: &mut Builder, op: Op, index: usize, mask: Value, bits: u128) {
    let operand = b.operands(op)[index];
    let ty = b.ty(operand);
    let filler = arith::splat(b, bits, ty);
    let selected = b.value(arith::Select::DEF, &[mask, operand, filler]);
    b.set_operand(Use { op, index: index as u32 }, selected);
}

fn neutralize_source(b: &mut Builder, op: Op, kind: Combiner, mask: Value) {
    let identity = kind.identity_under(b.ty(b.result(op)), arith::fastmath(b, op));
    fill_off_lanes(b, op, 0, mask, identity);
}

/// Makes the result of `op` equal to `acc` in the lanes that are off.
fn keep_accumulator(b: &mut Builder, op: Op, acc: Value, mask: Value) {
    let result = b.result(op);
    let kept = b.after(op).value(arith::Select::DEF, &[mask, result, acc]);
    b.replace_uses_if(result, kept, |ir, used| ir.defining_op(kept) != Some(used.op));
}

fn multi_reduction(b: &mut Builder, reduction: MultiReduction, mask: Value) {
    let (kind, acc, kept) = (reduction.kind(b), reduction.acc(b), reduction.kept_dims(b));
    let reduced = reduction.reduction_dims(b);
    let only_parallel = |shape: &MaskBox| !reduced.iter().any(|&dim| shape.limits(dim as usize));
    let Some(shape) = MaskBox::of(b, mask).filter(only_parallel) else {
        return neutralize_source(b, reduction.0, kind, mask);
    };
    if let Some(rows) = shape.project(b, &kept, |_| true) {
        keep_accumulator(b, reduction.0, acc, rows);
    }
}

/// Whether it adds, and both factors run along every dim that it adds over.
fn is_sum_of_products(ir: &Ir, contract: Contract) -> bool {
    let [lhs, rhs, kept] = contract.operand_dims(ir);
    let is_covered = |dim| kept.contains(dim) || (lhs.contains(dim) && rhs.contains(dim));
    contract.combiner(ir) == Combiner::Add && lhs.iter().chain(&rhs).all(is_covered)
}

/// Both factors are replaced, as zero times an infinity or a NaN is no identity. For floats they
/// become -0.0 and 0.0, whose product is the identity -0.0.
fn sum_of_products(b: &mut Builder, contract: Contract, shape: &MaskBox) {
    let [lhs, rhs, kept] = contract.operand_dims(b);
    let negative_zero = Combiner::Add.identity(b.ty(contract.lhs(b)));
    for (index, (dims, zero)) in [(lhs, negative_zero), (rhs, 0)].into_iter().enumerate() {
        if let Some(mask) = shape.project(b, &dims, |dim| !kept.contains(&dim)) {
            fill_off_lanes(b, contract.0, index, mask, zero);
        }
    }
    if let Some(mask) = shape.project(b, &kept, |_| true) {
        let acc = contract.acc(b);
        keep_accumulator(b, contract.0, acc, mask);
    }
}

/// Forms every product, so that any mask and any combiner can act on them.
fn expand(b: &mut Builder, contract: Contract, mask: Value) {
    let (reduction, layout) = to_reduction(b, contract);
    let (kind, b) = (reduction.kind(b), &mut b.before(reduction));
    let mask = vector::transpose(b, mask, &layout);
    neutralize_source(b, reduction.0, kind, mask);
}

/// Replaces `contract` by a reduction of all its products. Also gives the order of their dims.
pub fn to_reduction(b: &mut Builder, contract: Contract) -> (MultiReduction, Vec<usize>) {
    let ([lhs, rhs, kept], space) = (contract.operand_dims(b), contract.space(b));
    let (kind, acc) = (contract.combiner(b), contract.acc(b));
    let reduced = (0..space.len()).filter(|dim| !kept.contains(dim));
    let layout: Vec<usize> = reduced.chain(kept.iter().copied()).collect();
    let shape: Extents = layout.iter().map(|&dim| space[dim]).collect();
    let [left, right] = [(contract.lhs(b), lhs), (contract.rhs(b), rhs)].map(|(factor, dims)| {
        let ty = b.ty(factor).with_element(b.ty(acc).element());
        let wide = arith::cast(b, factor, ty, true);
        let place = |dim| layout.iter().position(|other| other == dim);
        vector::spread(b, wide, &dims.iter().filter_map(place).collect::<Vec<_>>(), &shape)
    });
    let products = Combiner::Mul.combine(b, left, right);
    let leading: Vec<i64> = (0..(space.len() - kept.len()) as i64).collect();
    let reduction = MultiReduction::build(b, products, acc, kind, &leading);
    b.replace_with(contract, reduction);
    (reduction, layout)
}
