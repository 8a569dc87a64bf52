//! Reductions and scans.

use super::extent::{
    Extents, SCALAR_OR_VECTOR, VECTOR_WITH_DIMS, expect_type, extents, type_of, type_or_scalar,
};
use super::mask::Maskable;
use crate::dialects::arith::FastMath;
use crate::dialects::scalar::Combiner;
use crate::ir::{Ir, Op, OpSpec, Type, Types, Verdict, is, kind, op, require};

op! {
    /// Combines the lanes of a 1-D vector, and `acc` if there is one.
    Reduction "vector.reduction" {
        operands { vector: One(is::VECTOR), acc: Optional(is::ANY) }
        attributes { kind: Combiner }
        optional { fastmath: FastMath }
        inferred { dest: One(is::ANY) }
        traits: PURE,
        interfaces: [Maskable::LIKE_FIRST_OPERAND],
        format: "enum($kind) `,` $vector (`,` $acc^)? (`fastmath` enum($fastmath)^)? attr-dict \
                 `:` type($vector) `into` type($dest)",
        infer: |ir, spec| Some(Types::from_elem(ir.ty(*spec.operands.first()?).element(), 1)),
        verify: verify_reduction,
    }

    /// Combines `source` along some of its dims, onto `acc`.
    MultiReduction "vector.multi_reduction" {
        operands { source: One(VECTOR_WITH_DIMS), acc: One(SCALAR_OR_VECTOR) }
        attributes { kind: Combiner, reduction_dims: kind::I64s }
        inferred { dest: One(SCALAR_OR_VECTOR) }
        traits: PURE,
        interfaces: [Maskable::LIKE_FIRST_OPERAND],
        format: "enum($kind) `,` $source `,` $acc attr-dict $reduction_dims `:` \
                 type($source) `to` type($dest)",
        infer: type_of_acc,
        verify: verify_multi_reduction,
    }

    /// The running combination along one dim, and its last step.
    Scan "vector.scan" {
        operands { source: One(VECTOR_WITH_DIMS), initial_value: One(is::VECTOR) }
        attributes { kind: Combiner, reduction_dim: kind::I64, inclusive: kind::Bool }
        inferred { dest: One(VECTOR_WITH_DIMS), accumulated_value: One(is::VECTOR) }
        traits: PURE,
        format: "enum($kind) `,` $source `,` $initial_value attr-dict `:` \
                 type($source) `,` type($initial_value)",
        infer: |ir, spec| Some(ir.types(&spec.operands)),
        verify: verify_scan,
    }
}

impl MultiReduction {
    /// The dims of the source that the result keeps, in order.
    pub fn kept_dims(self, ir: &Ir) -> Vec<usize> {
        let reduced = self.reduction_dims(ir);
        (0..ir.ty(self.source(ir)).rank()).filter(|&dim| !reduced.contains(&(dim as i64))).collect()
    }
}

pub(super) fn type_of_acc(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    Some(ir.types(spec.group("acc")))
}

pub(super) fn verify_combiner(kind: Combiner, element: Type) -> Verdict {
    let name = Combiner::DEF.keyword(kind as u32).unwrap_or_default();
    require!(kind.accepts(element), "cannot combine {element} with `{name}`");
    Ok(())
}

fn verify_reduction(ir: &Ir, op: Op) -> Verdict {
    let reduction = Reduction(op);
    let ty = ir.ty(reduction.vector(ir));
    require!(ty.rank() <= 1, "needs a vector of rank 0 or 1, not {ty}");
    if let Some(acc) = reduction.acc(ir) {
        expect_type(ir, "an accumulator", acc, ty.element())?;
    }
    verify_combiner(reduction.kind(ir), ty.element())
}

fn verify_multi_reduction(ir: &Ir, op: Op) -> Verdict {
    let reduction = MultiReduction(op);
    let ty = ir.ty(reduction.source(ir));
    let (dims, kept) = (extents(ty), reduction.kept_dims(ir));
    require!(
        kept.len() + reduction.reduction_dims(ir).len() == dims.len(),
        "needs distinct dims of {ty} to reduce"
    );
    let kept: Extents = kept.into_iter().map(|dim| dims[dim]).collect();
    expect_type(ir, "an accumulator", reduction.acc(ir), type_or_scalar(&kept, ty.element()))?;
    verify_combiner(reduction.kind(ir), ty.element())
}

fn verify_scan(ir: &Ir, op: Op) -> Verdict {
    let scan = Scan(op);
    let (ty, dim) = (ir.ty(scan.source(ir)), scan.reduction_dim(ir));
    require!((0..ty.rank() as i64).contains(&dim), "scans dim {dim}, which {ty} does not have");
    let mut kept = extents(ty);
    kept.remove(dim as usize);
    expect_type(ir, "an initial value", scan.initial_value(ir), type_of(&kept, ty.element()))?;
    verify_combiner(scan.kind(ir), ty.element())
}
