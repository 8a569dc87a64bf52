//! Products that accumulate.

use super::extent::{
    Extents, SCALAR_OR_VECTOR, VECTOR_WITH_DIMS, expect_type, extents, same_element, type_of,
};
use super::mask::Maskable;
use super::reduce::{type_of_acc, verify_combiner};
use crate::dialects::scalar::Combiner;
use crate::ir::{
    Constraint, Ir, Op, OpSpec, Type, Types, Verdict, keyword_enum, kind, op, require,
};

keyword_enum! {
    /// Whether the result of a contraction keeps a dim.
    IteratorType "vector.iterator_type" { Parallel "parallel" = 0, Reduction "reduction" = 1 }
}

const FLOATS: Constraint =
    Constraint::new("a vector of floats", |ty| ty.is_vector() && ty.element().is_float());

op! {
    /// Combines `lhs * rhs` over the dims that `acc` lacks, onto `acc`. Narrower operands are
    /// extended first, integers with their sign.
    Contract "vector.contract" {
        operands {
            lhs: One(VECTOR_WITH_DIMS),
            rhs: One(VECTOR_WITH_DIMS),
            acc: One(SCALAR_OR_VECTOR),
        }
        attributes {
            indexing_maps: kind::ArrayOf<kind::Map>,
            iterator_types: kind::ArrayOf<IteratorType>,
        }
        optional { kind: Combiner }
        inferred { result: One(SCALAR_OR_VECTOR) }
        traits: PURE,
        interfaces: [Maskable::new(|ir, op| type_of(&Contract(op).space(ir), Type::I1))],
        format: "@contract",
        infer: type_of_acc,
        verify: verify_contract,
    }

    /// Each lane of `lhs` times each lane of `rhs`, which may be a scalar, combined onto `acc`.
    /// Under a mask, an off lane keeps the value of `acc`.
    OuterProduct "vector.outerproduct" {
        operands {
            lhs: One(VECTOR_WITH_DIMS),
            rhs: One(SCALAR_OR_VECTOR),
            acc: Optional(VECTOR_WITH_DIMS),
        }
        optional { kind: Combiner }
        inferred { result: One(VECTOR_WITH_DIMS) }
        traits: PURE,
        interfaces: [Maskable::LIKE_RESULT],
        format: "$lhs `,` $rhs (`,` $acc^)? attr-dict `:` type($lhs) `,` type($rhs)",
        infer: infer_outer_product,
        verify: verify_outer_product,
    }

    /// `lhs * rhs + acc`, rounded once.
    Fma "vector.fma" {
        operands { lhs: One(FLOATS), rhs: One(FLOATS), acc: One(FLOATS) }
        inferred { result: One(FLOATS) }
        traits: PURE | ELEMENTWISE,
        format: "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs, $rhs, $acc)",
        infer: type_of_acc,
        verify: |ir, op| {
            let ty = ir.ty(ir.result(op));
            ir.operands(op).iter().try_for_each(|&operand| expect_type(ir, "operands", operand, ty))
        },
    }
}

impl Contract {
    pub fn combiner(self, ir: &Ir) -> Combiner {
        self.kind(ir).unwrap_or(Combiner::Add)
    }

    /// For `lhs`, `rhs` and `acc`, the dim of the iteration space that each of its dims runs along.
    pub fn operand_dims(self, ir: &Ir) -> [Vec<usize>; 3] {
        let maps = self.indexing_maps(ir);
        [0, 1, 2].map(|operand| maps[operand].projected_permutation().unwrap_or_default())
    }

    /// The shape of the iteration space, which is also that of a mask around the op.
    pub fn space(self, ir: &Ir) -> Extents {
        let mut space = Extents::from_elem(super::Extent::UNIT, self.iterator_types(ir).len());
        for (dims, &operand) in self.operand_dims(ir).iter().zip(ir.operands(self)).rev() {
            dims.iter().zip(extents(ir.ty(operand))).for_each(|(&dim, extent)| space[dim] = extent);
        }
        space
    }
}

impl OuterProduct {
    pub fn combiner(self, ir: &Ir) -> Combiner {
        self.kind(ir).unwrap_or(Combiner::Add)
    }
}

fn verify_contract(ir: &Ir, op: Op) -> Verdict {
    let contract = Contract(op);
    let (maps, iterators) = (contract.indexing_maps(ir), contract.iterator_types(ir));
    let types = ir.types(ir.operands(op));
    same_element(types[0], types[1])?;
    let element = types[0].element();
    require!(element.is_signless() || !element.is_integer(), "needs signless integers");
    require!(maps.len() == 3, "needs three indexing maps, not {}", maps.len());
    for (map, ty) in maps.iter().zip(&types) {
        require!(
            map.symbols() == 0 && map.dims() == iterators.len(),
            "needs maps with one dim for each iterator and no symbols"
        );
        require!(
            map.projected_permutation().is_some_and(|dims| dims.len() == ty.rank()),
            "needs a map that gives each dim of {ty} an iterator of its own"
        );
    }
    let [lhs, rhs, acc] = contract.operand_dims(ir);
    let dims = 0..iterators.len();
    for dim in dims.clone() {
        require!(
            lhs.contains(&dim) || rhs.contains(&dim),
            "has dim {dim}, which neither factor uses"
        );
    }
    let is_shared = |dim: &usize| lhs.contains(dim) && rhs.contains(dim);
    let contracted =
        dims.filter(|dim| iterators[*dim] == IteratorType::Reduction && is_shared(dim));
    let contracted = contracted.count();
    require!(contracted > 0, "needs a reduction dim that both factors use");
    require!(
        acc.is_empty() == (contracted == iterators.len()),
        "gives a scalar if and only if every dim is a reduction dim of both factors"
    );
    let space = contract.space(ir);
    for (dims, &ty) in [lhs, rhs, acc].iter().zip(&types) {
        let expected: Extents = dims.iter().map(|&dim| space[dim]).collect();
        require!(
            extents(ty) == expected && ty.is_vector() != dims.is_empty(),
            "has an operand of type {ty}, whose shape does not agree with the others"
        );
    }
    verify_combiner(contract.combiner(ir), types[2].element())
}

fn infer_outer_product(ir: &Ir, spec: &OpSpec) -> Option<Types> {
    let (lhs, rhs) = (ir.ty(*spec.operands.first()?), ir.ty(*spec.operands.get(1)?));
    let dims: Extents = extents(lhs).into_iter().chain(extents(rhs)).collect();
    lhs.is_vector().then(|| Types::from_elem(type_of(&dims, lhs.element()), 1))
}

fn verify_outer_product(ir: &Ir, op: Op) -> Verdict {
    let product = OuterProduct(op);
    let (lhs, rhs) = (ir.ty(product.lhs(ir)), ir.ty(product.rhs(ir)));
    same_element(lhs, rhs)?;
    require!(
        lhs.rank() == 1 && (rhs.rank() == 1 || !rhs.is_vector()),
        "multiplies a 1-D vector by a 1-D vector or a scalar, not {lhs} by {rhs}"
    );
    require!(
        !lhs.is_scalable() || rhs.is_scalable() || !rhs.is_vector(),
        "needs a scalable second factor when the first is scalable"
    );
    if let Some(acc) = product.acc(ir) {
        expect_type(ir, "an accumulator", acc, ir.ty(product.result(ir)))?;
    }
    verify_combiner(product.combiner(ir), lhs.element())
}
