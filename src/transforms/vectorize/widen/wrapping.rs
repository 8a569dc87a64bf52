//! Subscripts that are computed in `i32` and may wrap, as C front ends write them without `nsw`.
//!
//! Sums and products are exact modulo 2^32. Let `first` be the wrapped value of the least lane, and
//! `d` a lane's small distance from it. The lane's value is `first + d` modulo 2^32, and if it is not
//! negative, it is just that. A negative subscript is out of bounds, so every lane that makes its
//! access has this form.

use super::Widener;
use super::index::Index;
use super::subscripts::Separated;
use crate::dialects::{arith, memref, tensor};
use crate::ir::{AffineExpr, Builder, Ir, Op, Type, Use, Value};

/// How far the definitions are followed. They may share operands, so the work can double each time.
const DEPTH: usize = 6;
const WIDEST_SPAN: i64 = 1 << 30;

impl Widener<'_> {
    /// Records the form of the result of `op`, if it casts such an `i32` for use only as a subscript.
    pub(super) fn wrapping_subscript(&mut self, b: &mut Builder, op: Op) -> Option<()> {
        (*b.def(op) == arith::INDEX_CAST).then_some(())?;
        let (source, result) = (b.operands(op)[0], b.result(op));
        let is_unknown = b.ty(source) == Type::I32 && !self.indices.contains_key(&source);
        (is_unknown && b.uses(result).iter().all(|&used| is_subscript(b, used))).then_some(())?;
        let sum = self.modulo_word(b, source, DEPTH)?;
        let Separated { uniform, lanes } =
            self.separated(&sum).filter(|_| !self.is_uniform(&sum))?;
        let (least, most) = self.span(&lanes)?;
        (most - least < WIDEST_SPAN && self.wild_symbols(b, &uniform).is_empty()).then_some(())?;
        let mut first = self.evaluate(b, &(uniform + least), Type::I32);
        first.value = arith::cast(b, first.value, Type::INDEX, true);
        let form = self.symbol(b, first) + lanes - least;
        self.indices.insert(result, Index::Sum(form));
        Some(())
    }

    /// An expression that equals `scalar` modulo 2^32.
    fn modulo_word(&mut self, b: &mut Builder, scalar: Value, depth: usize) -> Option<AffineExpr> {
        if self.indices.contains_key(&scalar) || self.wide(scalar).dims.is_empty() {
            return Some(self.subscript(b, scalar));
        }
        let op = b.defining_op(scalar).filter(|_| b.ty(scalar) == Type::I32)?;
        let (def, operands, depth) = (b.def(op), b.operands(op).to_vec(), depth.checked_sub(1)?);
        let mut operand = |at: usize| self.modulo_word(b, operands[at], depth);
        let sum = match () {
            _ if [&arith::INDEX_CAST, &arith::TRUNCI].contains(&def) => operand(0)?,
            _ if *def == arith::ADDI => operand(0)? + operand(1)?,
            _ if *def == arith::SUBI => operand(0)? - operand(1)?,
            _ if *def == arith::MULI => {
                let [x, y] = [operand(0)?, operand(1)?];
                x.as_const().or(y.as_const()).map(|_| x * y)?
            }
            _ => return None,
        };
        let sum = AffineExpr::from(&sum.linear());
        Index::Sum(sum.clone()).is_modest().then_some(sum)
    }
}

fn is_subscript(ir: &Ir, Use { op, index }: Use) -> bool {
    ir.is::<memref::Load>(op)
        || ir.is::<tensor::Extract>(op)
        || ir.is::<memref::Store>(op) && index > 1
}
