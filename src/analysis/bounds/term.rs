//! Reads index values as sums, looking through the arithmetic that made them.

use std::sync::Arc;

use crate::dialects::affine::{self, AppliedMap};
use crate::dialects::arith::Overflow;
use crate::dialects::interfaces::Size;
use crate::dialects::scf::Axis;
use crate::dialects::{arith, shaped, vector};
use crate::ir::{AffineExpr, AffineOp, Atom, Ir, Linear, Mixed, Value};

/// How many ops one sum looks through.
const EXPANDED_OPS: u32 = 48;

pub type Sum = Linear<Term>;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Term {
    Vscale,
    Value(Value),
    /// A dim of a tensor or memref.
    Dim(Value, usize),
    /// With a constant divisor this is always `floordiv`, in which the other two are expressed.
    Nonlinear(AffineOp, Arc<(Sum, Sum)>),
}

impl Atom for Term {
    fn nonlinear(op: AffineOp, left: Sum, right: Sum) -> Self {
        Self::Nonlinear(op, Arc::new((left, right)))
    }
}

impl Term {
    /// Whether `test` holds for any value that the term is made of.
    pub fn mentions(&self, test: &impl Fn(Value) -> bool) -> bool {
        match self {
            Self::Vscale => false,
            Self::Value(value) | Self::Dim(value, _) => test(*value),
            Self::Nonlinear(_, both) => {
                both.0.terms().iter().chain(both.1.terms()).any(|term| term.0.mentions(test))
            }
        }
    }
}

pub fn sum(ir: &Ir, index: impl Into<Mixed>) -> Sum {
    Reader { ir, fuel: EXPANDED_OPS }.mixed(index.into())
}

/// The size of dim `dim` of a ranked tensor or memref.
pub fn dim(ir: &Ir, shaped: Value, dim: usize) -> Sum {
    Reader { ir, fuel: EXPANDED_OPS }.dim(shaped, dim)
}

/// The number of lanes of a vector's dim.
pub fn lane_count(extent: vector::Extent) -> Sum {
    if extent.scalable { Sum::atom(Term::Vscale) * extent.size } else { extent.size.into() }
}

/// Each result of `applied`.
pub fn of_map(ir: &Ir, applied: &AppliedMap) -> Vec<Sum> {
    let mut reader = Reader { ir, fuel: EXPANDED_OPS };
    let mut sums = Vec::with_capacity(applied.results().len());
    applied.results().iter().for_each(|result| sums.push(reader.expr(applied, result)));
    sums
}

pub(super) fn binary(op: AffineOp, left: Sum, right: Sum) -> Sum {
    let floor = |dividend| Sum::binary(AffineOp::FloorDiv, dividend, right.clone());
    match (op, right.as_const()) {
        (AffineOp::Mod, Some(divisor @ 1..)) => left.clone() - floor(left) * divisor,
        (AffineOp::CeilDiv, Some(divisor @ 1..)) => floor(left + (divisor - 1)),
        _ => Sum::binary(op, left, right),
    }
}

/// Whether `sum` is made only of sizes and loop counters.
pub fn is_count(ir: &Ir, sum: &Sum) -> bool {
    let is_other = |value| !ir.ty(value).is_shaped() && Axis::of(ir, value).is_none();
    !sum.terms().iter().any(|(term, _)| term.mentions(&is_other))
}

/// Whether `sum` has a factor or an offset beyond any size or stride, as a hash has.
fn is_meant_to_wrap(sum: &Sum) -> bool {
    let is_large = |(_, factor): &(Term, i64)| factor.unsigned_abs() >= 1 << 30;
    sum.as_const().is_none()
        && (sum.constant.unsigned_abs() >= 1 << 56 || sum.terms().iter().any(is_large))
}

struct Reader<'a> {
    ir: &'a Ir,
    fuel: u32,
}

impl Reader<'_> {
    fn mixed(&mut self, index: Mixed) -> Sum {
        match self.ir.mixed(index) {
            Mixed::Static(known) => known.into(),
            Mixed::Dynamic(value) => {
                self.expanded(value).unwrap_or_else(|| Sum::atom(Term::Value(value)))
            }
        }
    }

    fn expanded(&mut self, value: Value) -> Option<Sum> {
        let ir = self.ir;
        let op = ir.defining_op(value).filter(|_| ir.ty(value).is_index())?;
        self.fuel = self.fuel.checked_sub(1)?;
        if let Some(apply) = ir.cast::<affine::Apply>(op) {
            let applied = apply.applied(ir);
            return Some(self.expr(&applied, &applied.results()[0]));
        }
        if ir.is::<vector::Vscale>(op) {
            return Some(Sum::atom(Term::Vscale));
        }
        if let Some(size) = ir.cast::<shaped::Dim>(op) {
            return Some(self.dim(size.source(ir), size.constant_dim(ir)?));
        }
        let &[left, right] = ir.operands(op) else { return None };
        let (kind, sign) = match ir.def(op) {
            def if *def == arith::ADDI => (AffineOp::Add, 1),
            def if *def == arith::SUBI => (AffineOp::Add, -1),
            def if *def == arith::MULI => (AffineOp::Mul, 1),
            def if *def == arith::FLOORDIVSI => (AffineOp::FloorDiv, 1),
            def if *def == arith::CEILDIVSI => (AffineOp::CeilDiv, 1),
            _ => return None,
        };
        let sum = binary(kind, self.mixed(left.into()), self.mixed(right.into()) * sign);
        (!is_meant_to_wrap(&sum) || arith::overflow(ir, op).contains(Overflow::NSW)).then_some(sum)
    }

    fn dim(&mut self, shaped: Value, dim: usize) -> Sum {
        self.ir.note_traced_size(shaped);
        match Size::of(self.ir, shaped, dim) {
            Size::Is(size) => self.mixed(size),
            Size::SameAs(origin, dim) => Sum::atom(Term::Dim(origin, dim)),
        }
    }

    fn expr(&mut self, applied: &AppliedMap, expr: &AffineExpr) -> Sum {
        let mut leaf =
            |leaf: &AffineExpr| self.mixed(applied.operand(leaf).map_or(0.into(), Mixed::from));
        expr.linear_over(&mut leaf, binary)
    }
}
