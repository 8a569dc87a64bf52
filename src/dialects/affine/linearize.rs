//! Conversions between one index and the digits of a mixed-radix number.

use smallvec::smallvec;

use super::AppliedMap;
use crate::ir::{
    AffineExpr, DYNAMIC, Ir, Mixed, Mixeds, Op, Type, Value, Verdict, is, kind, op, require,
};

op! {
    /// Splits an index into digits. The basis may leave out the bound of the first.
    DelinearizeIndex "affine.delinearize_index" {
        operands { linear_index: One(is::INDEX), dynamic_basis: Many(is::INDEX) }
        attributes { static_basis: kind::I64s }
        results { multi_index: Many(is::INDEX) }
        traits: PURE,
        format: "$linear_index `into` mixed_parens($dynamic_basis, $static_basis) attr-dict \
            `:` type($multi_index)",
        verify: verify_delinearize,
    }

    /// Joins digits into an index. The basis may leave out the bound of the first.
    LinearizeIndex "affine.linearize_index" {
        operands { multi_index: Many(is::INDEX), dynamic_basis: Many(is::INDEX) }
        attributes { static_basis: kind::I64s }
        optional { disjoint: kind::Unit }
        inferred { linear_index: One(is::INDEX) }
        traits: PURE,
        format: "(`disjoint` $disjoint^)? `[` $multi_index `]` `by` \
            mixed_parens($dynamic_basis, $static_basis) attr-dict `:` type($linear_index)",
        infer: |_, _| Some(smallvec![Type::INDEX]),
        verify: |ir, op| {
            let view = LinearizeIndex(op);
            verify_basis(&view.static_basis(ir), &view.dynamic_basis(ir), view.multi_index(ir).len())
        },
    }
}

/// The bounds of all of `digits` digits but the first.
fn inner_bounds(statics: &[i64], values: &[Value], digits: usize) -> Mixeds {
    let basis = Mixed::join(statics, values);
    basis[(basis.len() + 1 - digits).min(basis.len())..].into()
}

impl DelinearizeIndex {
    /// The results as expressions.
    pub fn applied(self, ir: &Ir) -> AppliedMap {
        let count = ir.results(self).len();
        let mut operands = inner_bounds(&self.static_basis(ir), &self.dynamic_basis(ir), count);
        let index = AffineExpr::Dim(operands.len());
        operands.push(self.linear_index(ir).into());
        let (mut stride, mut digits) = (AffineExpr::Const(1), vec![]);
        for digit in (0..count).rev() {
            let quotient = index.clone().floor_div(stride.clone());
            let Some(bound) = digit.checked_sub(1).map(AffineExpr::Dim) else {
                digits.push(quotient);
                break;
            };
            digits.push(quotient.modulo(bound.clone()));
            stride = stride * bound;
        }
        digits.reverse();
        AppliedMap::over(&digits, &operands)
    }
}

impl LinearizeIndex {
    /// The result as an expression.
    pub fn applied(self, ir: &Ir) -> AppliedMap {
        let digits = self.multi_index(ir);
        let bounds = inner_bounds(&self.static_basis(ir), &self.dynamic_basis(ir), digits.len());
        let first = if digits.is_empty() { AffineExpr::Const(0) } else { AffineExpr::Dim(0) };
        let index = (1..digits.len()).fold(first, |index, digit| {
            index * AffineExpr::Dim(digits.len() + digit - 1) + AffineExpr::Dim(digit)
        });
        let operands: Mixeds = digits.into_iter().map(Mixed::from).chain(bounds).collect();
        AppliedMap::over(&[index], &operands)
    }
}

fn verify_basis(statics: &[i64], values: &[Value], digits: usize) -> Verdict {
    require!(
        digits == statics.len() || digits == statics.len() + 1,
        "needs a basis entry for each of its {digits} indices, or for all but the first"
    );
    let dynamic = statics.iter().filter(|&&entry| entry == DYNAMIC).count();
    require!(dynamic == values.len(), "needs an operand for each dynamic entry of its basis");
    Ok(())
}

fn verify_delinearize(ir: &Ir, op: Op) -> Verdict {
    let view = DelinearizeIndex(op);
    let basis = view.static_basis(ir);
    require!(basis.iter().all(|&entry| entry > 0 || entry == DYNAMIC), "needs a positive basis");
    verify_basis(&basis, &view.dynamic_basis(ir), ir.results(op).len())
}
