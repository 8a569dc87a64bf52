//! Affine expressions as `arith` ops.

use super::AppliedMap;
use crate::dialects::arith::{self, CmpI, CmpIPredicate, Overflow, Select};
use crate::ir::{AffineExpr, AffineOp, Builder, OpSpec, Type, Value, Values};

/// Builds each result of `applied` from `arith` ops. The operands may also all be vectors of one
/// type. Like the affine ops, these never trap, so they may run early or in lanes that are off.
pub fn expand(b: &mut Builder, applied: &AppliedMap) -> Values {
    let ty = applied.operands.first().map_or(Type::INDEX, |&first| b.ty(first));
    applied.results().iter().map(|result| Expansion { applied, ty }.expr(b, result)).collect()
}

struct Expansion<'a> {
    applied: &'a AppliedMap,
    ty: Type,
}

impl Expansion<'_> {
    fn expr(&self, b: &mut Builder, expr: &AffineExpr) -> Value {
        let AffineExpr::Binary(op, both) = expr else {
            let constant = || arith::int(b, expr.as_const().unwrap_or_default(), self.ty);
            return self.applied.operand(expr).unwrap_or_else(constant);
        };
        let left = self.expr(b, &both.0);
        let (def, right) = match (op, &both.1) {
            (AffineOp::Add, AffineExpr::Binary(AffineOp::Mul, term)) if term.1 == (-1).into() => {
                (&arith::SUBI, &term.0)
            }
            (AffineOp::Add, right) => (&arith::ADDI, right),
            (AffineOp::Mul, right) => (&arith::MULI, right),
            (_, divisor) => return self.divide(b, *op, left, divisor),
        };
        let right = self.expr(b, right);
        let op = b.op(OpSpec::new(def).operands(&[left, right]));
        arith::set_overflow(b, op, Overflow::NSW);
        b.result(op)
    }

    fn divide(&self, b: &mut Builder, op: AffineOp, left: Value, divisor: &AffineExpr) -> Value {
        let known = divisor.as_const().filter(|&known| known > 0);
        if let Some(power) = known.filter(|known| known.count_ones() == 1) {
            return self.divide_by_power(b, op, left, power);
        }
        let mut right = self.expr(b, divisor);
        if known.is_none() {
            let (zero, one) = (arith::zero(b, self.ty), arith::int(b, 1, self.ty));
            let is_zero = CmpI::build(b, right, zero, CmpIPredicate::Eq).result(b);
            right = Select::build(b, is_zero, one, right).result(b);
        }
        let def = if op == AffineOp::CeilDiv { &arith::CEILDIVSI } else { &arith::FLOORDIVSI };
        let quotient = b.value(def, &[left, right]);
        if op != AffineOp::Mod {
            return quotient;
        }
        let multiple = b.value(&arith::MULI, &[quotient, right]);
        b.value(&arith::SUBI, &[left, multiple])
    }

    fn divide_by_power(&self, b: &mut Builder, op: AffineOp, left: Value, power: i64) -> Value {
        let mut with = |def, left, right| {
            let right = arith::int(b, right, self.ty);
            b.value(def, &[left, right])
        };
        let rounded = match op {
            AffineOp::Mod => return with(&arith::ANDI, left, power - 1),
            AffineOp::CeilDiv => with(&arith::ADDI, left, power - 1),
            _ => left,
        };
        with(&arith::SHRSI, rounded, power.trailing_zeros().into())
    }
}
