//! The sums of value bounds as IR again. Each value in them must be at hand where they are built.

use crate::analysis::bounds::{Sum, Term};
use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::{arith, shaped, vector};
use crate::ir::{AffineExpr, Builder, Mixed, Value};

/// A map with a result for each of `sums`.
pub fn build_sums(b: &mut Builder, sums: &[Sum]) -> AppliedMap {
    let mut operands = vec![];
    let results: Vec<AffineExpr> = sums.iter().map(|sum| expr(b, sum, &mut operands)).collect();
    AppliedMap::over(&results, &operands)
}

pub fn build_sum(b: &mut Builder, sum: &Sum) -> Value {
    let mut operands = vec![];
    let result = expr(b, sum, &mut operands);
    let index = affine::apply(b, result, &operands);
    arith::value_of(b, index)
}

fn expr(b: &mut Builder, sum: &Sum, operands: &mut Vec<Mixed>) -> AffineExpr {
    sum.to_expr(&mut |term| {
        let operand = match term {
            Term::Value(value) => (*value).into(),
            Term::Dim(source, dim) => shaped::dim(b, *source, *dim),
            Term::Vscale => vector::Vscale::build(b).res(b).into(),
            Term::Nonlinear(op, both) => {
                let left = expr(b, &both.0, operands);
                return AffineExpr::binary(*op, left, expr(b, &both.1, operands));
            }
        };
        operands.push(operand);
        AffineExpr::Dim(operands.len() - 1)
    })
}
